ALTER TABLE "Account" ADD COLUMN     "deniedRegions" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "Snapshot" ADD COLUMN     "deniedRegions" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "Connection" ADD COLUMN     "skipped" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "skippedExamples" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "Source" ADD COLUMN     "lockedAt" TIMESTAMPTZ(3);

ALTER TABLE "Channel" ADD COLUMN     "error" TEXT,
ADD COLUMN     "failingSince" TIMESTAMPTZ(3),
ADD COLUMN     "sentAt" TIMESTAMPTZ(3);

ALTER TABLE "Delivery" ADD COLUMN     "refused" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "waiting" TEXT[] DEFAULT ARRAY[]::TEXT[];

ALTER TABLE "AuditEntry" ADD COLUMN     "target" TEXT NOT NULL DEFAULT '';

ALTER TABLE "Invitation" ADD COLUMN     "madeBy" TEXT;

-- No token holds admin once its maker does not.
UPDATE "ApiToken" SET scopes = array_remove(scopes, 'admin')
WHERE "createdBy" NOT IN (SELECT email FROM "User" WHERE role = 'admin');
UPDATE "ApiToken" SET "revokedAt" = now() WHERE cardinality(scopes) = 0 AND "revokedAt" IS NULL;

UPDATE "Source" SET "lockedAt" = "checkedAt" WHERE locked;

UPDATE "Channel" c SET "sentAt" = (SELECT max("createdAt") FROM "Delivery" WHERE "channelId" = c.id AND status = 'sent');
UPDATE "Channel" c SET (error, "failingSince") = (
  SELECT error, "createdAt" FROM "Delivery"
  WHERE "channelId" = c.id AND error IS NOT NULL AND "createdAt" > coalesce(c."sentAt", '-infinity')
  ORDER BY "createdAt" LIMIT 1);
