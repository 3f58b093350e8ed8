import type { NodeStyle } from "../../canvas/appearance.ts";
import { getAppearance, getNodeStyle } from "../../canvas/appearances.ts";
import type { PaletteItem } from "../editor-definition.ts";

export function getPaletteStyle(kind: string, { node, title, icon }: PaletteItem): NodeStyle {
  const nodeStyle = getNodeStyle(getAppearance(kind), node.type);
  return { ...nodeStyle, title: title ?? nodeStyle.title, icon: icon ?? nodeStyle.icon };
}
