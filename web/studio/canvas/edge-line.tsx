import type { EdgeProps } from "@xyflow/react";
import { CornerUpLeft } from "lucide-react";
import { type CSSProperties, type ReactElement, use } from "react";
import { LABEL_SIZE } from "./lanes.ts";
import { LowDetailContext } from "./level-of-detail.ts";
import type { LinkElement } from "./link-elements.ts";

export function EdgeLine({ data }: EdgeProps<LinkElement>): ReactElement | null {
  const isDetailed = !use(LowDetailContext);
  if (!data) return null;
  const { edgeStyle, path, arrow, labelX, labelY, width, text, terminalLabel, badge, heat } = data;
  return (
    <g
      className="canvas-edge"
      data-color={edgeStyle.tone}
      data-line={data.isVeryLong ? "solid" : edgeStyle.line}
      data-tone={data.tone}
      data-lit={data.isHighlighted || undefined}
      style={heat === undefined ? undefined : ({ "--heat": heat } as CSSProperties)}
    >
      {isDetailed && <path d={path} className="canvas-edge-hit-area" />}
      <path d={path} className="canvas-edge-line" />
      {isDetailed && arrow && <path d={arrow} fill="currentColor" />}
      {isDetailed && width > 0 && (
        <foreignObject
          x={labelX - width / 2}
          y={labelY - LABEL_SIZE.height / 2}
          width={width}
          height={LABEL_SIZE.height}
        >
          <div className="canvas-edge-label" title={text}>
            {edgeStyle.icon && <edgeStyle.icon aria-hidden className="size-3 shrink-0" />}
            {text && <span className="truncate">{text}</span>}
            {terminalLabel && (
              <span className="flex shrink-0 items-center gap-0.5 not-first:border-l not-first:pl-1 font-semibold text-ink">
                <CornerUpLeft aria-hidden className="size-3" />
                {terminalLabel}
              </span>
            )}
            {badge && <span className="shrink-0 font-semibold text-ink">{badge}</span>}
          </div>
        </foreignObject>
      )}
    </g>
  );
}
