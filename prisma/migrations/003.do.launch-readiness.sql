CREATE TYPE "AccountMode" AS ENUM ('live', 'imported', 'sample');

CREATE TYPE "ScanTrigger" AS ENUM ('manual', 'schedule', 'state');

CREATE TYPE "ScanStatus" AS ENUM ('queued', 'running', 'done', 'failed', 'missed');

CREATE TYPE "DeliveryStatus" AS ENUM ('pending', 'sent', 'failed');

CREATE TYPE "News" AS ENUM ('new', 'changed', 'resolved', 'closed');

CREATE TYPE "ReviewStatus" AS ENUM ('acknowledged', 'snoozed');

ALTER TABLE "Account" ADD COLUMN     "unlistedLaunchers" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "upgradedAtSnapshot" INTEGER,
ALTER COLUMN "mode" TYPE "AccountMode" USING "mode"::"AccountMode";

ALTER TABLE "Scan" ALTER COLUMN "trigger" TYPE "ScanTrigger" USING "trigger"::"ScanTrigger",
ALTER COLUMN "status" DROP DEFAULT,
ALTER COLUMN "status" TYPE "ScanStatus" USING "status"::"ScanStatus",
ALTER COLUMN "status" SET DEFAULT 'queued';

ALTER TABLE "Source" ADD COLUMN     "goneAt" TIMESTAMPTZ(3),
ADD COLUMN     "reader" TEXT NOT NULL DEFAULT '';

ALTER TABLE "Plan" ADD COLUMN     "fileDigest" TEXT,
ADD COLUMN     "isUnproven" BOOLEAN NOT NULL DEFAULT false;

ALTER TABLE "Finding" ADD COLUMN     "statusReason" TEXT,
ADD COLUMN     "worstSeverity" TEXT,
ALTER COLUMN "news" TYPE "News" USING "news"::"News",
ALTER COLUMN "review" TYPE "ReviewStatus" USING "review"::"ReviewStatus";

ALTER TABLE "Resource" ADD COLUMN     "hasDoubts" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "needs" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "readiness" TEXT;

ALTER TABLE "Delivery" ALTER COLUMN "status" DROP DEFAULT,
ALTER COLUMN "status" TYPE "DeliveryStatus" USING "status"::"DeliveryStatus",
ALTER COLUMN "status" SET DEFAULT 'pending';

CREATE TABLE "FindingAbsence" (
    "findingId" TEXT NOT NULL,
    "fromSeq" INTEGER NOT NULL,
    "toSeq" INTEGER NOT NULL,

    CONSTRAINT "FindingAbsence_pkey" PRIMARY KEY ("findingId","fromSeq")
);

CREATE INDEX "Resource_readiness_name_idx" ON "Resource"("readiness", "name");

CREATE INDEX "Resource_needs_idx" ON "Resource" USING GIN ("needs");

ALTER TABLE "FindingAbsence" ADD CONSTRAINT "FindingAbsence_findingId_fkey" FOREIGN KEY ("findingId") REFERENCES "Finding"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Finding" ADD CONSTRAINT "Finding_status_check" CHECK (status IN ('open', 'ignored', 'resolved', 'out-of-scope'));
