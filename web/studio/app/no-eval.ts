// Zod probes for `eval` when it builds a schema, which triggers a content security policy violation report. `jitless`
// is set through Zod's global config to keep Zod out of the initial bundle.
Object.assign(globalThis, { __zod_globalConfig: { jitless: true } });
