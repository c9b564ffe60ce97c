-- +goose NO TRANSACTION
-- +goose Up

-- When the owner set a request for changes aside.
ALTER TABLE reviews ADD COLUMN IF NOT EXISTS dismissed_at timestamptz;

-- The verdict of the review that a notification tells of. It is empty for any other, and for those written before this column.
ALTER TABLE notifications ADD COLUMN IF NOT EXISTS verdict text NOT NULL DEFAULT '';

-- As guests.seen and guests.seen_before, for the owner.
ALTER TABLE plans ADD COLUMN IF NOT EXISTS owner_seen integer NOT NULL DEFAULT 0,
    ADD COLUMN IF NOT EXISTS owner_seen_before integer NOT NULL DEFAULT 0;
