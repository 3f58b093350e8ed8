import { describe, expect, test } from "vitest";
import { createElseEdge } from "../../../support/edges.ts";
import { buildEndNode, buildPromptEdge, buildQuestionNode, buildVoiceDocument } from "../documents.ts";
import { buildConsentDocument, buildQuestionDocument, DISCLOSURE, NEXT_LINE } from "./documents.ts";
import { createUserFrames } from "./fake-audio.ts";
import { startTestCall, type TestCall } from "./harness.ts";

const ACCOUNT = { type: "string", options: ["checking", "savings"] };
const [NOISE_FRAME] = createUserFrames(20);

const getCallerTexts = (call: TestCall): string[] => call.getEvents("caller").map(({ text }) => text);
const getSpeechAdapter = (call: TestCall) => call.lifecycle.active!.session.audio!.speech;

describe("transcript loss", () => {
  test.each([
    [false, 2_200],
    [false, 9_200],
    [true, 1_500],
    [true, 4_000],
  ])("retains an answer that follows noise (hasStreamingStt: %s, %i ms of noise)", async (hasStreamingStt, noiseMs) => {
    const settings = { silence: { seconds: 30 } };
    const call = await startTestCall(buildQuestionDocument("Which account?", ACCOUNT, {}, settings), {
      hasStreamingStt,
    });
    await call.waitForLine("Which account?");
    await call.sendNoise(noiseMs);
    await call.say("savings", 8_000);
    expect(getCallerTexts(call)).toEqual(["savings"]);
  });

  test("accepts an answer that repeats the question's last word when the Director routes it", async () => {
    const document = buildVoiceDocument(
      [buildQuestionNode("ask", "Is that for pickup or delivery?"), buildEndNode("collect"), buildEndNode("ship")],
      [
        buildPromptEdge("ask", "The caller will collect the order", "collect"),
        buildPromptEdge("ask", "The caller wants it sent", "ship"),
      ],
    );
    const call = await startTestCall(document);
    await call.waitForText("or delivery");
    // A carrier echoes each mark one round trip after its audio has played.
    const { onMark } = call.transport;
    call.transport.onMark = (name) => void setTimeout(onMark, 200, name);
    await call.say(100, "delivery", 4_000);
    expect(call.getEvents("false-interruption")).toEqual([]);
    expect(getCallerTexts(call)).toEqual(["delivery"]);
  });

  test("accepts a confirmation after the question when a hesitation preceded the question", async () => {
    const call = await startTestCall(buildConsentDocument(DISCLOSURE, { node: { bargeIn: false } }));
    await call.waitForText("each yea");
    await call.say("um");
    await call.waitForLine("Do you agree?");
    await call.say("yes", 4_000);
    expect(call.getEvents("false-interruption").map(({ reason }) => reason)).not.toContain("premature-answer");
    expect(call.record.variables).toEqual({ agreed: true });
  });

  test("commits an answer that overlaps the question and ends before the hang-up", async () => {
    const question = "Which account would you like to use for this payment today?";
    const call = await startTestCall(buildQuestionDocument(question, ACCOUNT));
    await call.waitForText("would you like");
    await call.say("savings", 160);
    call.handlers.onHangup();
    await call.waitForEnd();
    expect(call.record.variables).toEqual({ value: "savings" });
  });

  test.each([
    ["ru", "сберегательный счёт"],
    ["ja", "普通預金です"],
    ["hi", "बचत खाता"],
  ])("accepts a turn in a non-Latin script (%s)", async (language, text) => {
    const call = await startTestCall(buildQuestionDocument("Go ahead.", { type: "string" }, {}, { language }));
    await call.waitForLine("Go ahead.");
    await call.say(text, 4_000);
    expect(getCallerTexts(call)).toEqual([text]);
  });
});

describe("dead air", () => {
  test.each([
    ["after the question", "today?", 300],
    ["over the question", "would you like", 0],
  ])("plays the comfort tone while the transcript of speech %s stalls", async (_name, playedText, pauseMs) => {
    const question = "Which account would you like to use for this payment today?";
    const call = await startTestCall(buildQuestionDocument(question, ACCOUNT), { hasStreamingStt: false });
    await call.waitForText(playedText);
    getSpeechAdapter(call).openSession!.transcribe = () => new Promise(() => {});
    await call.say(pauseMs, "savings", 4_600);
    expect(call.transport.playedText).toContain("♪");
  });
});

describe("side effects", () => {
  test.each([true, false])(
    "sends no POST for a confirmation during a disclosure in noise (hasStreamingStt: %s)",
    async (hasStreamingStt) => {
      const call = await startTestCall(buildConsentDocument(DISCLOSURE, { node: { bargeIn: false } }), {
        hasStreamingStt,
      });
      await call.waitUntil(() => call.transport.playedText.includes("and renews"), NOISE_FRAME);
      await call.say("yes");
      await call.sendNoise(9_000);
      expect(call.requests).toEqual([]);
    },
  );

  test.each([[["well yes"]], [["well", 300, "yes"]], [["i", 300, "agree"]]])(
    "sends no POST for %j during a disclosure",
    async (script) => {
      const call = await startTestCall(buildConsentDocument(DISCLOSURE));
      await call.waitForText("is recorded");
      await call.say(...script, 3_000);
      expect(call.requests, call.transport.playedText).toEqual([]);
    },
  );

  test.each([
    ["de", "ja"],
    ["pl", "tak"],
    ["ru", "да"],
  ])("does not accept a one-word confirmation during a disclosure as the answer (%s)", async (language, word) => {
    const document = buildVoiceDocument(
      [buildQuestionNode("ask", DISCLOSURE), buildEndNode("agreed")],
      [buildPromptEdge("ask", "Agrees", "agreed", { examples: [word] })],
      { settings: { language } },
    );
    const call = await startTestCall(document);
    await call.waitForText("is recorded");
    await call.say(word, 3_000);
    expect(call.record.path).toEqual(["ask"]);
  });

  test("sends no POST when DTMF input arrives during the retraction of a confirmation", async () => {
    const call = await startTestCall(buildConsentDocument("Do you agree?"));
    await call.waitForLine("Do you agree?");
    await call.say("yes", 400, "wait no cancel that");
    call.handlers.onDtmf("0");
    await call.sendSilence(4_000);
    expect(call.requests).toEqual([]);
  });

  test("commits a confirmation when DTMF input follows it with no intervening speech", async () => {
    const call = await startTestCall(buildConsentDocument("Do you agree?"));
    await call.waitForLine("Do you agree?");
    await call.say("yes", 300);
    call.handlers.onDtmf("0");
    await call.sendSilence(4_000);
    expect(call.requests).toHaveLength(1);
  });

  test("sends no POST when transcription of a confirmation's retraction fails", async () => {
    const call = await startTestCall(buildConsentDocument("Do you agree?"));
    await call.waitForLine("Do you agree?");
    await call.say("yes", 400, "wait");
    const { provider, openSession } = getSpeechAdapter(call);
    openSession!.transcribe = () => Promise.reject(new Error("Transcription failed"));
    provider.connect = async () => openSession!;
    call.stt.failStream();
    await call.say("no cancel that", 6_000);
    expect(call.requests, call.record.outcome ?? "").toEqual([]);
  });

  test.each([0, 500])("sends no POST when a hang-up truncates a continuation after %i ms", async (pauseMs) => {
    const call = await startTestCall(buildConsentDocument("Do you agree?"));
    await call.waitForLine("Do you agree?");
    await call.say("yes", pauseMs);
    await call.sendFrames(createUserFrames(200));
    call.handlers.onHangup();
    await call.waitForEnd();
    expect(call.requests).toEqual([]);
  });
});

describe("sensitive values", () => {
  test.each([600, 1_400])("redacts a PIN that begins %i ms after the previous answer", async (pauseMs) => {
    const document = buildVoiceDocument(
      [
        buildQuestionNode("ask", "Which account?", { require: ["account"] }),
        buildQuestionNode("pin", "Your PIN please, all four digits.", { require: ["pin"] }),
        buildQuestionNode("next", NEXT_LINE),
      ],
      [createElseEdge("ask", "pin"), createElseEdge("pin", "next")],
      {
        variables: [
          { name: "account", ...ACCOUNT },
          { name: "pin", type: "string", sensitive: true },
        ],
      },
    );
    const call = await startTestCall(document);
    await call.waitForLine("Which account?");
    await call.say("savings", pauseMs, "four eight two one", 5_000);
    call.handlers.onHangup();
    await call.waitForEnd();
    expect(call.transcript.join("\n")).not.toContain("four eight two one");
  });

  test("excludes options derived from a sensitive variable from the STT keywords", async () => {
    const variables = [
      { name: "medications", type: "json", sensitive: true, default: ["sertraline", "lithium"] },
      { name: "refill", type: "string", options: "{{ medications }}" },
    ];
    const nodes = [buildQuestionNode("ask", "Which one?", { require: ["refill"] }), buildEndNode("done")];
    const call = await startTestCall(buildVoiceDocument(nodes, [createElseEdge("ask", "done")], { variables }));
    await call.waitForLine("Which one?");
    expect(JSON.stringify(call.record)).not.toContain("sertraline");
    await call.say("the first");
    expect(call.stt.streams.flatMap(({ keywords }) => keywords)).toEqual([]);
  });
});

describe.each([true, false])("hang-up with hasStreamingStt: %s", (hasStreamingStt) => {
  test("ends the call with at most one POST for any hang-up offset in a turn with background noise", {
    timeout: 60_000,
  }, async () => {
    const frames = [...createUserFrames(300, "yes"), ...createUserFrames(4_000), ...createUserFrames(300, "please")];
    for (let frameCount = 0; frameCount <= frames.length; frameCount += 10) {
      const call = await startTestCall(buildConsentDocument("Do you agree?"), { hasStreamingStt });
      await call.waitForLine("Do you agree?");
      await call.sendFrames(frames.slice(0, frameCount));
      call.handlers.onHangup();
      await call.waitForEnd();
      expect(call.requests.length).toBeLessThanOrEqual(1);
    }
  });
});
