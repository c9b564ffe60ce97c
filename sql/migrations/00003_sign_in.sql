-- +goose Up

CREATE TABLE sessions (
    hash       bytea PRIMARY KEY,
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    created_at timestamptz NOT NULL DEFAULT now(),
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON sessions (account_id);
CREATE INDEX ON sessions (expires_at);
ALTER TABLE sessions ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON sessions USING (account_id = current_account());
CREATE POLICY credential ON sessions USING (current_lookup() IN ('credential', 'sweep'));
CREATE POLICY credential ON accounts FOR SELECT USING (current_lookup() = 'credential');

-- Single-use steps of signing in and connecting: a state, a link or a return code.
CREATE TABLE tickets (
    hash       bytea PRIMARY KEY,
    kind       text NOT NULL,
    -- The browser or the account that alone can use it; empty if whoever holds it can.
    holder     bytea NOT NULL,
    account_id uuid REFERENCES accounts ON DELETE CASCADE,
    return_to  text NOT NULL,
    via_host   boolean NOT NULL,
    -- A connection that waits to be redeemed, encrypted.
    pending    bytea,
    expires_at timestamptz NOT NULL
);
CREATE INDEX ON tickets (account_id);
CREATE INDEX ON tickets (expires_at);
ALTER TABLE tickets ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON tickets USING (account_id = current_account());
CREATE POLICY credential ON tickets USING (current_lookup() IN ('credential', 'sweep'));

ALTER TABLE github_connections ADD COLUMN needs_reconnect boolean NOT NULL DEFAULT false;
CREATE INDEX ON github_connections (github_user_id);
CREATE POLICY webhook ON github_connections FOR SELECT USING (current_lookup() IN ('webhook', 'sweep'));
