import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from "node:fs";
import { join } from "node:path";
import { remembered } from "@/lib/base/collections";
import { InputError, isInputError, messageOf } from "@/lib/base/errors";
import { LIMITS, refuseOversize } from "@/lib/base/limits";
import { relativePath } from "@/lib/base/paths";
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
  isChanged?: boolean;
}

export interface ChangedFile {
  path: string;
  /** Absolute, and no link. */
  realPath: string;
  before?: string;
  after: string;
}

export const TERRAGRUNT_CACHE = ".terragrunt-cache";
export const isInCache = (path: string): boolean => path.split("/").includes(TERRAGRUNT_CACHE);

const parse = (file: SourceFile): Body => (file.isJson ? parseJsonCode(file) : parseHcl(file));
const markOf = (bytes: Buffer | undefined): string =>
  bytes?.toString("utf8", 0, 3) === BYTE_ORDER_MARK ? BYTE_ORDER_MARK : "";

/** The files under a root module or a repository, each read and parsed once. Changes stay in memory. */
export class CodeFiles {
  /** What could not be read, in sentences. */
  readonly problems = new Set<string>();
  /** By real path, so that a linked file is one file. */
  private entries = new Map<string, Entry | undefined>();
  private readonly realPaths = new Map<string, string>();
  private readonly names = new Map<string, string[]>();
  readonly root: string;

  constructor(root: string) {
    this.root = existsSync(root) ? realpathSync(root) : root;
  }

  realPathOf(path: string): string {
    const whole = join(this.root, path);
    return remembered(this.realPaths, path, () =>
      existsSync(whole) ? relativePath(this.root, realpathSync(whole)) : path,
    );
  }

  /** Of every file that has been read. */
  paths(): string[] {
    return [...this.entries].flatMap(([path, entry]) => (entry ? path : []));
  }

  /** Gives a function that takes back every later change. */
  mark(): () => void {
    const kept = new Map(this.entries);
    return () => {
      const read = [...this.entries].filter(([, entry]) => !entry?.isChanged);
      const undone = [...this.entries.keys()].filter((path) => kept.has(path));
      this.entries = new Map([...read, ...undone.map((path) => [path, kept.get(path)] as const)]);
    };
  }

  namesIn(directory: string): string[] {
    return remembered(this.names, directory, () => {
      try {
        return readdirSync(join(this.root, directory)).sort();
      } catch {
        return [];
      }
    });
  }

  has(path: string): boolean {
    return existsSync(join(this.root, path));
  }

  /** Nothing when it cannot be read or parsed. That is noted, and the rest goes on. */
  read(path: string, isDownloaded = false): { file: SourceFile; body: Body } | undefined {
    const real = isDownloaded ? path : this.realPathOf(path);
    const entry = remembered(this.entries, real, () => this.load(real, isDownloaded || isInCache(real)));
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

  /** Refuses a file that could not be written back faithfully. */
  requireWritable(link: string): void {
    const path = this.realPathOf(link);
    this.read(path);
    const entry = this.entries.get(path);
    if (entry && !entry.body) throw new InputError(`${path} could not be read.`);
    if (entry?.file.isDownloaded) throw new InputError(`${path} is in a downloaded module.`);
    if (entry?.bytes && !entry.bytes.equals(Buffer.from(markOf(entry.bytes) + decodeText(entry.bytes))))
      throw new InputError(`${path} is not in UTF-8.`);
  }

  /** Takes the new text only if it still parses. */
  change(link: string, text: string): void {
    this.requireWritable(link);
    const path = this.realPathOf(link);
    const entry = this.entries.get(path);
    const file = { isJson: false, isDownloaded: false, ...entry?.file, path, text };
    const body = naming(`${path}, as it would be after the change`, () => parse(file));
    this.entries.set(path, { bytes: entry?.bytes, file, body, isChanged: true });
  }

  changed(): ChangedFile[] {
    return [...this.entries.values()].flatMap((entry): ChangedFile[] => {
      if (!entry?.isChanged || (entry.bytes && decodeText(entry.bytes) === entry.file.text)) return [];
      const { path, text } = entry.file;
      return [
        { path, realPath: join(this.root, path), before: entry.bytes?.toString(), after: markOf(entry.bytes) + text },
      ];
    });
  }
}
