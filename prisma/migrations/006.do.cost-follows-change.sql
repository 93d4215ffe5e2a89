-- A value that is added to a type cannot be used in the same transaction, as a restore would. So the type is made anew.
ALTER TYPE "ScanTrigger" RENAME TO "OldScanTrigger";
CREATE TYPE "ScanTrigger" AS ENUM ('manual', 'schedule', 'state', 'event');
ALTER TABLE "Scan" ALTER COLUMN "trigger" TYPE "ScanTrigger" USING "trigger"::text::"ScanTrigger";
DROP TYPE "OldScanTrigger";

ALTER TABLE "Account" ADD COLUMN     "deferredUntil" TIMESTAMPTZ(3),
ADD COLUMN     "eventScanAt" TIMESTAMPTZ(3);

ALTER TABLE "IgnoreRule" ADD COLUMN     "accountId" TEXT;

CREATE TABLE "LastScan" (
    "accountId" TEXT NOT NULL,
    "inputsVersion" INTEGER NOT NULL,
    "storedAt" TIMESTAMPTZ(3) NOT NULL,
    "isUnattended" BOOLEAN NOT NULL,
    "digest" TEXT NOT NULL,
    "demanded" TEXT NOT NULL,
    "needs" TEXT,
    "settledUntil" TIMESTAMPTZ(3),

    CONSTRAINT "LastScan_pkey" PRIMARY KEY ("accountId")
);

CREATE TABLE "ChangeEvent" (
    "accountId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "data" TEXT NOT NULL,
    "waitingSince" TIMESTAMPTZ(3),

    CONSTRAINT "ChangeEvent_pkey" PRIMARY KEY ("accountId","key")
);

CREATE TABLE "Memo" (
    "accountId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "data" TEXT NOT NULL,

    CONSTRAINT "Memo_pkey" PRIMARY KEY ("accountId","key")
);

CREATE INDEX "ChangeEvent_waitingSince_idx" ON "ChangeEvent"("waitingSince");

CREATE INDEX "ResourceVersion_accountId_toSeq_idx" ON "ResourceVersion"("accountId", "toSeq");

CREATE INDEX "IgnoreRule_accountId_endedAt_idx" ON "IgnoreRule"("accountId", "endedAt");

ALTER TABLE "LastScan" ADD CONSTRAINT "LastScan_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "ChangeEvent" ADD CONSTRAINT "ChangeEvent_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

ALTER TABLE "Memo" ADD CONSTRAINT "Memo_accountId_fkey" FOREIGN KEY ("accountId") REFERENCES "Account"("id") ON DELETE CASCADE ON UPDATE CASCADE;

UPDATE "IgnoreRule" SET "accountId" = substring(data FROM '"account":"(\d{12})"');
