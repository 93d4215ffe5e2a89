import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { remembered } from "@/lib/base/collections";
import { InputError, isInputError, messageOf } from "@/lib/base/errors";
import { LIMITS, refuseOversize } from "@/lib/base/limits";
import { decodeText, naming } from "@/lib/base/text";
import { parseHcl } from "./parse-hcl";
import { parseJsonCode } from "./parse-json";
import type { Body, SourceFile } from "./syntax";

const BYTE_ORDER_MARK = "\ufeff";

interface Entry {
  /** As it is on disk. Absent for a new file. */
  bytes?: Buffer;
  file: SourceFile;
  body?: Body;
}

export interface ChangedFile {
  path: string;
  before?: string;
  after: string;
}

const parse = (file: SourceFile): Body => (file.isJson ? parseJsonCode(file) : parseHcl(file));
const markOf = (bytes: Buffer | undefined): string =>
  bytes?.toString("utf8", 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : "";

/** The files under a root module, each read and parsed once. Changes stay in memory. */
export class CodeFiles {
  /** What could not be read, in sentences. */
  readonly problems = new Set<string>();
  private readonly entries = new Map<string, Entry | undefined>();

  constructor(readonly root: string) {}

  namesIn(directory: string): string[] {
    try {
      return readdirSync(join(this.root, directory)).sort();
    } catch {
      return [];
    }
  }

  /** Nothing when it cannot be read or parsed. That is noted, and the rest goes on. */
  read(path: string, isDownloaded = false): { file: SourceFile; body: Body } | undefined {
    const entry = remembered(this.entries, path, () => this.load(path, isDownloaded));
    return entry?.body && { file: entry.file, body: entry.body };
  }

  private load(path: string, isDownloaded: boolean): Entry | undefined {
    try {
      const stats = statSync(join(this.root, path), { throwIfNoEntry: false });
      if (!stats?.isFile()) return undefined;
      refuseOversize(stats.size, LIMITS.codeFileBytes, "it");
      const bytes = readFileSync(join(this.root, path));
      const file = { path, text: decodeText(bytes), isJson: path.endsWith(".json"), isDownloaded };
      return { bytes, file, body: parse(file) };
    } catch (error) {
      const cause = isInputError(error) ? messageOf(error).replace(/\.$/, "") : "it cannot be opened";
      this.problems.add(`${path} was left out of the code: ${cause}.`);
      return { file: { path, text: "", isJson: false, isDownloaded } };
    }
  }

  /** Takes the new text only if it can be written back faithfully, and still parses. */
  change(path: string, text: string): void {
    this.read(path);
    const entry = this.entries.get(path);
    const file = { isJson: false, isDownloaded: false, ...entry?.file, path, text };
    if (entry && !entry.body) throw new InputError(`${path} could not be read.`);
    if (file.isDownloaded) throw new InputError(`${path} is in a downloaded module.`);
    if (entry?.bytes && !entry.bytes.equals(Buffer.from(markOf(entry.bytes) + decodeText(entry.bytes))))
      throw new InputError(`${path} is not in UTF-8.`);
    const body = naming(`${path}, as it would be after the change`, () => parse(file));
    this.entries.set(path, { bytes: entry?.bytes, file, body });
  }

  changed(): ChangedFile[] {
    return [...this.entries.values()].flatMap((entry): ChangedFile[] => {
      if (!entry?.body || (entry.bytes && decodeText(entry.bytes) === entry.file.text)) return [];
      return [{ path: entry.file.path, before: entry.bytes?.toString(), after: markOf(entry.bytes) + entry.file.text }];
    });
  }
}
