import picomatch from "picomatch";
import { type Access, defaultRegion, openSession } from "@/lib/aws/access";
import { describeFailure, errorCode } from "@/lib/aws/failures";
import { GetObjectCommand, HeadObjectCommand, paginateListObjectsV2, S3Client } from "@/lib/aws/sdk/s3";
import { InputError, isInputError } from "@/lib/model/errors";
import { LIMITS, refuseOversize } from "@/lib/model/limits";
import { type RemoteEntry, readWhole } from "./backend";

export interface Bucket extends Access {
  bucket: string;
  region?: string;
  prefix?: string;
  include?: string[];
  exclude?: string[];
}

const LOCK = ".tflock";
/** Terragrunt's keys end in .tfstate too. A workspace's key need not, so everything under `env:/` counts. */
export const DEFAULT_INCLUDE = ["**/*.tfstate", "env:/**"];

async function clientFor(access: Access, region: string | undefined): Promise<S3Client> {
  const home = region ?? (await defaultRegion(access.profile)) ?? "us-east-1";
  const forcePathStyle = Boolean(process.env.AWS_ENDPOINT_URL_S3 ?? process.env.AWS_ENDPOINT_URL);
  return new S3Client({ ...(await openSession(access, home))(home), followRegionRedirects: true, forcePathStyle });
}

function explained(error: unknown, action: string, location: string): InputError {
  if (isInputError(error)) return error;
  const isAbsent = /^NoSuch(Key|Bucket)$/.test(errorCode(error));
  return new InputError(
    `${location}: ${isAbsent ? `it does not exist (${errorCode(error)}).` : describeFailure(error, action).reason}`,
  );
}

async function download(client: S3Client, Bucket: string, Key: string): Promise<{ bytes: Uint8Array; tag: string }> {
  const location = `s3://${Bucket}/${Key}`;
  try {
    const { Body, ETag = "" } = await client.send(new GetObjectCommand({ Bucket, Key }));
    return { bytes: await readWhole(Body as AsyncIterable<Uint8Array>, location), tag: ETag };
  } catch (error) {
    throw explained(error, "s3:GetObject", location);
  }
}

export async function listBucket({
  bucket,
  region,
  prefix,
  include,
  exclude = [],
  ...access
}: Bucket): Promise<RemoteEntry[]> {
  const client = await clientFor(access, region);
  const objects = new Map<string, { ETag?: string; Size?: number }>();
  try {
    for await (const page of paginateListObjectsV2({ client }, { Bucket: bucket, Prefix: prefix || undefined }))
      for (const object of page.Contents ?? []) objects.set(object.Key ?? "", object);
  } catch (error) {
    throw explained(error, "s3:ListBucket", `s3://${bucket}`);
  }
  const isWanted = picomatch(include?.length ? include : DEFAULT_INCLUDE, {
    dot: true,
    ignore: [...exclude, `**/*${LOCK}`, "**/*.backup"],
  });
  return [...objects]
    .filter(([key]) => key && !key.endsWith("/") && isWanted(key))
    .map(([key, { ETag, Size = 0 }]) => ({
      location: `s3://${bucket}/${key}`,
      name: `${bucket}/${key}`,
      locked: objects.has(key + LOCK),
      async download(knownTag) {
        refuseOversize(Size, LIMITS.fileBytes, key);
        return knownTag && knownTag === ETag ? undefined : download(client, bucket, key);
      },
    }));
}

/** Needs only s3:GetObject. Without s3:ListBucket an absent lock file is a 403, so any failure means "not locked". */
export async function readObject(location: string, access: Access): Promise<{ bytes: Uint8Array; locked: boolean }> {
  const [, bucket, key] = /^s3:\/\/([^/]+)\/(.+)$/.exec(location) ?? [];
  if (!bucket || !key) throw new InputError(`${location} names no object. Write it as s3://bucket/key.`);
  const client = await clientFor(access, undefined);
  const [{ bytes }, locked] = await Promise.all([
    download(client, bucket, key),
    client.send(new HeadObjectCommand({ Bucket: bucket, Key: key + LOCK })).then(
      () => true,
      () => false,
    ),
  ]);
  return { bytes, locked };
}
