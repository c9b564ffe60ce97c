-- +goose Up

-- Until then GitHub wants no request with this connection's token.
ALTER TABLE github_connections ADD COLUMN wait_until timestamptz NOT NULL DEFAULT 'epoch';

-- The log of reads and the events have a retention period.
CREATE INDEX reads_by_age ON reads (created_at);
CREATE POLICY sweep ON reads USING (current_lookup() = 'sweep');
CREATE INDEX events_by_age ON events (created_at);
CREATE POLICY sweep ON events USING (current_lookup() = 'sweep');
