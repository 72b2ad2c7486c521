import {
  type ChatHistoryItem,
  type ChatWrapper,
  type LlamaContextSequence,
  LlamaGrammarEvaluationState,
  type LlamaModel,
  resolveChatWrapper,
  type Token,
} from "node-llama-cpp";
import { ModelError } from "../../../models/model-error.ts";
import { backendName, startLlama } from "../../../models/process/load.ts";
import type { Gpu } from "../../../models/process/protocol.ts";
import { InputError, messageOf } from "../../platform/input-error.ts";

export interface Conversation {
  system: string;
  /** The user's and the model's turns in alternation. The first and the last are the user's. */
  turns: string[];
}

/** The model's next turn: its likeliest text that the GBNF grammar allows. */
export type Chat = (conversation: Conversation, grammar: string) => Promise<string>;

export interface ChatModel {
  backend: string;
  /** Each chat has its own cache, so that two agents do not evict each other's prompt. */
  openChat(): Promise<Chat>;
  /** Tokens read and written so far, over all chats. */
  tokensEvaluated(): number;
  close(): Promise<void>;
}

const MAX_CONTEXT_TOKENS = 8192;

export async function loadChatModel(file: string, threads = 1, gpu: Gpu = false): Promise<ChatModel> {
  const llama = await startLlama(threads, gpu);
  const model = await llama.loadModel({ modelPath: file }).catch(async (error: unknown) => {
    await llama.dispose();
    throw new InputError(`Cannot load ${file} as a GGUF model: ${messageOf(error)}`);
  });
  // The grammar leaves no room for thinking aloud, so the template must not open a thought.
  const template = resolveChatWrapper(model, { customWrapperSettings: { qwen: { thoughts: "discourage" } } });
  const sequences: LlamaContextSequence[] = [];
  return {
    backend: await backendName(llama),
    async openChat(): Promise<Chat> {
      const contextSize = Math.min(model.trainContextSize, MAX_CONTEXT_TOKENS);
      // On a CPU, flash attention is slower for the few tokens that follow a cached prefix.
      const context = await model.createContext({ contextSize, threads, flashAttention: false });
      const sequence = context.getSequence();
      sequences.push(sequence);
      return (conversation, grammar) => generate(sequence, promptOf(conversation, template, model), grammar);
    },
    tokensEvaluated: () =>
      sequences.reduce(
        (sum, { tokenMeter }) => sum + tokenMeter.usedInputTokens + tokenMeter.usedOutputTokens,
        0,
      ),
    close: () => llama.dispose(),
  };
}

function promptOf({ system, turns }: Conversation, template: ChatWrapper, model: LlamaModel): Token[] {
  const chatHistory: ChatHistoryItem[] = [
    { type: "system", text: system },
    ...turns.map(
      (text, at): ChatHistoryItem =>
        at % 2 === 0 ? { type: "user", text } : { type: "model", response: [text] },
    ),
    { type: "model", response: [] },
  ];
  const tokens = template.generateContextState({ chatHistory }).contextText.tokenize(model.tokenizer);
  // Where the start token also opens a turn, as in SmolLM2, the template would give it twice.
  return tokens[0] === model.tokens.bos && tokens[1] === tokens[0] ? tokens.slice(1) : tokens;
}

async function generate(sequence: LlamaContextSequence, prompt: Token[], gbnf: string): Promise<string> {
  const { model, contextSize } = sequence;
  const written: Token[] = [];
  // Left alone, the library would drop the start of the prompt and carry on.
  const requireRoom = (): void => {
    if (prompt.length + written.length < contextSize - 1) return;
    throw new ModelError(
      `A prompt of ${prompt.length} tokens and its reply do not fit the context of ${contextSize} tokens. ` +
        "Use a smaller map or another method.",
    );
  };
  requireRoom();

  // The last token is always evaluated again, since the first choice needs its logits.
  const cached = Math.min(sequence.compareContextTokens(prompt).firstDifferentIndex, prompt.length - 1);
  await sequence.adaptStateToTokens(prompt.slice(0, cached), false);
  const grammar = await model.llama.createGrammar({ grammar: gbnf });
  const grammarEvaluationState = new LlamaGrammarEvaluationState({ model, grammar });
  const unread = prompt.slice(sequence.nextTokenIndex);
  for await (const token of sequence.evaluate(unread, { temperature: 0, grammarEvaluationState })) {
    written.push(token);
    requireRoom();
  }
  return model.detokenize(written).trim();
}
