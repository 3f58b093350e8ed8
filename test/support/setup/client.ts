import { buildIfStale } from "../../../cli/build.ts";

export const setup = () => buildIfStale(["client"]);
