type RpcMethodName<Target> = Exclude<keyof Target, symbol | "alarm" | "connect" | `webSocket${string}` | `__${string}`>;

/** The RPC methods of a Durable Object class. Replaces the runtime's stub type, which cannot resolve recursive JSON. */
export type ObjectStub<Target> = {
  [Method in RpcMethodName<Target>]: Target[Method] extends (...args: infer Args) => infer Result
    ? (...args: Args) => Promise<Awaited<Result>>
    : never;
};

/**
 * The binding of a Durable Object class. An object restart permanently invalidates its stubs, so each retry must create
 * a new stub.
 */
export interface ObjectNamespace<Target> {
  getByName(name: string): ObjectStub<Target>;
}
