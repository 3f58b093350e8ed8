import type { Env } from "../../../env.ts";
import type { JsonObject } from "../../../graph/json.ts";
import type { Tool, ToolDefinition } from "../../../graph/tool.ts";
import { findMissingModelEnvVar } from "../../../outbound/models/providers.ts";
import { buildToolDefinitions, invokeTool } from "../../../outbound/tools.ts";
import { getEdgeCounts } from "../../archive.ts";
import type { Transport } from "../../carriers/transport.ts";
import type { DecisionRequest } from "../../director/types.ts";
import { DEFAULT_SETTINGS } from "../../document.ts";
import { buildTurnDecisionRequest } from "../../engine/decision-request.ts";
import { compileFlow, type Flow } from "../../engine/flow.ts";
import { predictLines } from "../../engine/reply-prediction.ts";
import { buildScope, resolveCallLanguage } from "../../engine/scope.ts";
import type { CallState, StepResult } from "../../engine/state.ts";
import { startCall } from "../../engine/step.ts";
import { predictFixedLines } from "../../engine/tts-prefetch.ts";
import type { EngineEnvironment } from "../../engine/types.ts";
import { Recorder } from "../../recording/recorder.ts";
import { DEFAULT_SPEECH } from "../../speech/settings.ts";
import type { ModelUsage } from "../../speech/types.ts";
import type { CallConfig } from "../call-config.ts";
import { getCallKeywords } from "../input/keywords.ts";
import { generateComfortTone } from "../output/comfort-tone.ts";
import { ReplyGenerator } from "../output/reply-generator.ts";
import type { CallLog, CallSnapshot } from "../storage/call-log.ts";
import type { CallStore } from "../storage/call-store.ts";
import type { Checkpoint } from "../storage/checkpoint.ts";
import type { ChannelAudio } from "../transport/channel.ts";
import { IdleMonitor } from "../turn/idle-monitor.ts";
import { TurnController } from "../turn/turn-controller.ts";
import type { DetectorOptions } from "../turn/turn-detector.ts";
import type { AudioServices, createAudioServices } from "./audio-services.ts";
import { EngineRunner } from "./engine-runner.ts";
import type { CallEmitter } from "./events.ts";
import { trackLatency } from "./latency-tracker.ts";
import { createTextClassifier, selectReplyModel } from "./model-selection.ts";

export interface CallContext {
  env: Env;
  store: CallStore;
  config: CallConfig;
  log: CallLog;
  emitter: CallEmitter;
  createAudioServices: typeof createAudioServices;
}

export type SessionOrigin = { variables: JsonObject } | { checkpoint: Checkpoint };

/**
 * Composes the `EngineRunner` and `TurnController` of one call with their models, tools, speech services and storage.
 */
export class CallSession {
  readonly runner: EngineRunner;
  readonly turnController: TurnController;
  readonly audio?: AudioServices;
  readonly recorder?: Recorder;
  transport?: Transport;
  readonly #context: CallContext;
  readonly #flow: Flow;
  readonly #origin: StepResult | Checkpoint;
  readonly #idleMonitor?: IdleMonitor;
  readonly #toolLists = new Map<string, Promise<ToolDefinition[]>>();
  #request?: { state: CallState; request: DecisionRequest };
  #saveTimer?: ReturnType<typeof setTimeout>;

  constructor(context: CallContext, origin: SessionOrigin, channelAudio: ChannelAudio | undefined) {
    const { env, config, log, emitter } = context;
    const flow = compileFlow(config.document);
    const onUsage = (usage: ModelUsage): void => log.add({ type: "usage", ...usage });
    this.#context = context;
    this.#flow = flow;
    const audio =
      channelAudio &&
      context.createAudioServices({
        ...channelAudio,
        env,
        settings: config.speech,
        callKeywords: getCallKeywords(flow, config.speech),
        language: () => resolveCallLanguage(flow, this.runner.state, this.#getEnvironment()),
        onUsage,
        onNotice: (code, message) => log.addNotice(code, message),
      });
    this.audio = audio;
    const llm = { env, model: selectReplyModel(config, env), onUsage };
    const replyGenerator = new ReplyGenerator({ llm, audio, listTools: (tools) => this.#listTools(tools) });

    this.#origin =
      "variables" in origin ? startCall(flow, origin.variables, this.#getEnvironment()) : origin.checkpoint;
    this.runner = new EngineRunner(
      {
        flow,
        log,
        emitter,
        format: audio?.format,
        getEnvironment: () => this.#getEnvironment(),
        createClassifier: (history) => createTextClassifier(env, config, history, onUsage, audio?.speech),
        generateReply: (line, history) => replyGenerator.generateReply(line, history),
        invokeTool: (invocation) => invokeTool(env, invocation),
        flush: () => this.flush(),
      },
      this.#origin.state,
    );
    this.turnController = new TurnController({
      runner: this.runner,
      getRequest: () => this.#getRequest(),
      detection: audio && this.#createDetectorOptions(audio, replyGenerator),
    });
    this.#idleMonitor = audio && this.#createIdleMonitor(audio);
    this.recorder = audio && flow.settings.recording ? this.#createRecorder(audio) : undefined;
    trackLatency(emitter, log);
    emitter.on("checkpointChanged", () => {
      this.#saveTimer ??= setTimeout(() => this.#handleChange());
    });
    emitter.on("ended", () => {
      audio?.speech.close();
      audio?.stt.close();
    });
  }

  /** The current node and redacted variables, excluding any uncommitted turn. */
  get snapshot(): CallSnapshot {
    const { node, variables } = this.runner.checkpoint.state;
    return { node, variables: this.runner.logWriter.getRedactedVariables(variables) };
  }

  /** Starts the call. Subscribe to the emitter first, because the first step emits immediately. */
  start(): void {
    this.audio?.speech.prewarm();
    if ("effects" in this.#origin) this.runner.start(this.#origin, this.#context.config.initialHistory);
    else this.runner.restore(this.#origin);
  }

  /** Sets the transport. If `transport` is undefined, resolves after any completed user turn is committed. */
  async setTransport(transport: Transport | undefined): Promise<void> {
    const { runner, turnController } = this;
    const mustRepeatQuestion = this.audio && runner.isIdle && !turnController.hasOpenTurn;
    this.transport = transport;
    runner.speechQueue.setTransport(transport);
    this.#idleMonitor?.setRunning(transport !== undefined);
    if (!transport) return turnController.handleDisconnect();
    if (runner.isListening) this.audio?.stt.prewarm();
    if (mustRepeatQuestion) runner.dispatchEvent({ type: "repeat" });
    turnController.handleConnect();
  }

  /** Closes the providers' sockets, as during a transfer. The next request opens them again. */
  disconnectProviders(): void {
    // A queued prefetch would reopen the socket.
    this.audio?.ttsCache.prefetchLines([]);
    this.audio?.speech.disconnect();
    this.audio?.stt.disconnect();
  }

  /**
   * Persists the call. After the call ends, the snapshot replaces the checkpoint, which removes sensitive values from
   * storage.
   */
  save(): Promise<void> {
    const { store, log } = this.#context;
    const { runner } = this;
    clearTimeout(this.#saveTimer);
    this.#saveTimer = undefined;
    return store.write(log.events, runner.hasEnded ? { finalState: this.snapshot } : { checkpoint: runner.checkpoint });
  }

  async flush(): Promise<void> {
    await this.save();
    await this.#context.store.flush();
  }

  #getEnvironment(): EngineEnvironment {
    const { env, config } = this.#context;
    const { id, channel, from, to } = config;
    const missingEnvVar = this.audio ? undefined : findMissingModelEnvVar(env, selectReplyModel(config, env));
    return { now: config.now ?? Date.now(), call: { id, channel, from, to }, missingSetting: missingEnvVar };
  }

  #getRequest(): DecisionRequest {
    const { state } = this.runner;
    if (this.#request?.state !== state) {
      this.#request = { state, request: buildTurnDecisionRequest(this.#flow, state, this.#getEnvironment()) };
    }
    return this.#request.request;
  }

  #createDetectorOptions(audio: AudioServices, replyGenerator: ReplyGenerator): DetectorOptions {
    const { env, config } = this.#context;
    const preemptiveReplyCount = config.speech.guesses ?? DEFAULT_SPEECH.guesses;
    // Until the edge counts are loaded, or if loading fails, predictions use only the graph's structure.
    const counts: Record<string, number> = {};
    getEdgeCounts(env, config.workflowId).then(
      (loadedCounts) => Object.assign(counts, loadedCounts),
      () => undefined,
    );
    return {
      audio,
      settings: config.speech,
      replyGenerator,
      predictReplies: () =>
        predictLines(this.#flow, this.runner.state, this.#getEnvironment(), counts).slice(0, preemptiveReplyCount),
    };
  }

  #createIdleMonitor({ format }: AudioServices): IdleMonitor {
    return new IdleMonitor({
      emitter: this.#context.emitter,
      idleTimeoutMs: 1000 * (this.#flow.settings.silence?.seconds ?? DEFAULT_SETTINGS.silence.seconds),
      onIdle: () => {
        if (this.turnController.hasReceivedAudio) this.runner.dispatchEvent({ type: "silence" });
      },
      onDeadAir: () => this.transport?.play(generateComfortTone(format)),
    });
  }

  #createRecorder({ format }: AudioServices): Recorder {
    const { env, config, log, emitter } = this.#context;
    // The user's track can contain an echo of a sensitive line.
    const isSensitive = (): boolean =>
      this.runner.expectsSensitiveInput || Boolean(this.runner.speechQueue.activeLine?.line.sensitive);
    const { id: callId, startedAt } = config;
    const recorder = new Recorder({ bucket: env.BUCKET, callId, startedAt, format, isSensitive });
    log.add({ type: "recording" });
    emitter.on("userAudio", (audio) => recorder.recordUserAudio(audio));
    emitter.on("dtmf", () => recorder.eraseDtmfTone());
    emitter.on("eventLogged", (event) => recorder.handleEvent(event));
    emitter.on("eventRewritten", (event) => recorder.handleEvent(event));
    return recorder;
  }

  /** Handles a state change. Runs after the reply is sent, to avoid adding latency. */
  #handleChange(): void {
    const { runner } = this;
    if (runner.hasEnded) return;
    void this.save();
    if (runner.state.phase === "caller") {
      this.audio?.ttsCache.prefetchLines(predictFixedLines(this.#flow, runner.state, this.#getEnvironment()));
    }
  }

  /** Returns the definitions of `tools`. Each MCP server's tool list is fetched once per call. */
  #listTools(tools: Tool[]): Promise<ToolDefinition[]> {
    const { env, log } = this.#context;
    const key = JSON.stringify(tools.map(({ name }) => name));
    const scope = buildScope(this.#flow, this.runner.state, this.#getEnvironment());
    const definitions =
      this.#toolLists.get(key) ??
      buildToolDefinitions(env, tools, scope, (message) => {
        this.#toolLists.delete(key);
        log.addNotice("tools-unlisted", message);
      });
    this.#toolLists.set(key, definitions);
    return definitions;
  }
}
