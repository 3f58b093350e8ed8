import { Handle, type NodeProps, Position } from "@xyflow/react";
import { Play } from "lucide-react";
import { type CSSProperties, memo, type ReactElement, use } from "react";
import { Badge, type Tone } from "../ui/badge.tsx";
import { joinClasses } from "../ui/classes.ts";
import type { CardElement } from "./elements.ts";
import { getNodeDisplayName } from "./graph.ts";
import { LowDetailContext } from "./level-of-detail.ts";
import { NodeIcon } from "./node-icon.tsx";
import type { Highlight } from "./overlay.ts";

const BADGE_TONES: Record<NonNullable<Highlight["tone"]>, Tone> = {
  succeeded: "success",
  failed: "danger",
  warning: "warning",
  uncovered: "neutral",
  active: "accent",
};

/**
 * Maximum length of a badge rendered at the top corner. Longer badges render on the bottom border, to avoid overlapping
 * the name or tag.
 */
const MAX_CORNER_BADGE_LENGTH = 3;

function CardContent({ data }: Pick<NodeProps<CardElement>, "data">): ReactElement {
  const { node, nodeStyle, appearance, isStart, tone, badge } = data;
  const summary = nodeStyle.getSummary(node);
  const tag = appearance.getTag?.(node);
  return (
    <>
      {(isStart || tag) && (
        <div className="absolute -top-5.5 left-0 flex max-w-full gap-1">
          {isStart && (
            <Badge tone="success">
              <Play aria-hidden className="size-2.5 fill-current" />
              Start
            </Badge>
          )}
          {tag && (
            <Badge tone="accent" className="min-w-0 shrink!">
              <tag.icon aria-hidden className="size-3 shrink-0" />
              <span className="truncate">{tag.text}</span>
            </Badge>
          )}
        </div>
      )}
      <div className="flex items-center gap-2">
        <NodeIcon nodeStyle={nodeStyle} />
        <span className="min-w-0 flex-1 truncate font-semibold">{getNodeDisplayName(node)}</span>
      </div>
      {badge && (
        <Badge
          tone={tone ? BADGE_TONES[tone] : "neutral"}
          className={joinClasses(
            "absolute border border-current/25",
            badge.length > MAX_CORNER_BADGE_LENGTH ? "right-2.5 -bottom-2.5" : "-top-2 -right-2 min-w-5 justify-center",
          )}
        >
          {badge}
        </Badge>
      )}
      <p className={joinClasses("mt-1.5 line-clamp-2 text-xs text-muted wrap-anywhere", !summary && "italic")}>
        {summary?.slice(0, 160) || nodeStyle.emptySummary}
      </p>
    </>
  );
}

const CardBody = memo(function CardBody({ data }: Pick<NodeProps<CardElement>, "data">): ReactElement {
  const { state, heat, tone } = data;
  const isLowDetail = use(LowDetailContext);
  return (
    <div
      className="canvas-card"
      data-state={state}
      data-tone={tone}
      aria-current={state === "live" ? "step" : undefined}
      style={heat === undefined ? undefined : ({ "--heat": heat } as CSSProperties)}
    >
      {!isLowDetail && <CardContent data={data} />}
    </div>
  );
});

export function NodeCard({ data, isConnectable }: NodeProps<CardElement>): ReactElement {
  const canConnectOutput = isConnectable && !data.nodeStyle.noOutput;
  return (
    <>
      <CardBody data={data} />
      <Handle type="target" position={Position.Top} isConnectable={isConnectable} isConnectableStart={false} />
      <Handle
        type="source"
        position={Position.Bottom}
        isConnectable={canConnectOutput}
        isConnectableStart={canConnectOutput}
        isConnectableEnd={false}
      />
    </>
  );
}
