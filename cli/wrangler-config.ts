import { readFileSync } from "node:fs";
import { parse } from "smol-toml";
import { resolvePackagePath } from "./package-root.ts";

type WranglerConfig = {
  name: string;
  main: string;
  compatibility_date: string;
  assets: { binding: string; directory: string; not_found_handling: "none"; run_worker_first: string[] };
  d1_databases: { binding: string }[];
  r2_buckets: { binding: string }[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
};

export const wranglerConfig = parse(readFileSync(resolvePackagePath("wrangler.toml"), "utf8")) as WranglerConfig;
