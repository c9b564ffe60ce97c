-- +goose Up

CREATE TABLE turns (
    account_id     uuid NOT NULL,
    plan_id        uuid NOT NULL,
    id             uuid NOT NULL,
    number         bigint NOT NULL GENERATED ALWAYS AS IDENTITY,
    status         text NOT NULL DEFAULT 'queued',
    reason         text NOT NULL DEFAULT '',
    message        text NOT NULL,
    request_key    text,
    request_digest bytea,
    -- The plan's last event before this turn.
    after_event    bigint NOT NULL,
    -- The lease. A worker may write only while epoch is the one it claimed. Past due_at, the turn is queued again.
    epoch          integer NOT NULL DEFAULT 0,
    held           boolean NOT NULL DEFAULT false,
    due_at         timestamptz NOT NULL,
    input_tokens       integer NOT NULL DEFAULT 0,
    output_tokens      integer NOT NULL DEFAULT 0,
    cache_read_tokens  integer NOT NULL DEFAULT 0,
    cache_write_tokens integer NOT NULL DEFAULT 0,
    created_at     timestamptz NOT NULL DEFAULT now(),
    started_at     timestamptz,
    ended_at       timestamptz,
    PRIMARY KEY (account_id, plan_id, id),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
CREATE UNIQUE INDEX turns_one_at_a_time ON turns (account_id, plan_id) WHERE ended_at IS NULL;
CREATE UNIQUE INDEX turns_by_request ON turns (account_id, plan_id, request_key) WHERE request_key IS NOT NULL;
CREATE INDEX turns_due ON turns (due_at) WHERE ended_at IS NULL;
ALTER TABLE turns ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON turns USING (account_id = current_account());
CREATE POLICY sweep ON turns USING (current_lookup() = 'sweep');

-- A plan's conversation. Both payloads are JSON, kept as bytes because a model may write a NUL.
CREATE TABLE messages (
    account_id uuid NOT NULL,
    plan_id    uuid NOT NULL,
    id         bigint GENERATED ALWAYS AS IDENTITY,
    turn_id    uuid NOT NULL,
    -- What the model is sent, with source.
    content    bytea NOT NULL,
    -- What people are shown, without.
    shown      bytea NOT NULL,
    PRIMARY KEY (account_id, plan_id, id),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
ALTER TABLE messages ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON messages USING (account_id = current_account());

-- Events are numbered under the plan's row lock, so they commit in the order of their ids.
ALTER TABLE plans ADD COLUMN last_event bigint NOT NULL DEFAULT 0;
CREATE TABLE events (
    account_id uuid NOT NULL,
    plan_id    uuid NOT NULL,
    id         bigint NOT NULL,
    type       text NOT NULL,
    data       text NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (account_id, plan_id, id),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
ALTER TABLE events ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON events USING (account_id = current_account());

-- Tokens by UTC day. It outlasts plans, so that deleting one does not reset the limit.
CREATE TABLE token_usage (
    account_id uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    day        date NOT NULL,
    tokens     bigint NOT NULL,
    PRIMARY KEY (account_id, day)
);
ALTER TABLE token_usage ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON token_usage USING (account_id = current_account());

-- The tool call that saved a revision, so that a step which is redone does not save it again.
ALTER TABLE revisions ADD COLUMN origin text;
CREATE UNIQUE INDEX revisions_by_origin ON revisions (account_id, plan_id, origin) WHERE origin IS NOT NULL;
