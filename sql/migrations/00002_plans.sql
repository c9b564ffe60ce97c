-- +goose Up

CREATE TABLE plans (
    account_id      uuid NOT NULL REFERENCES accounts ON DELETE CASCADE,
    id              uuid NOT NULL,
    name            text NOT NULL,
    repository_id   bigint NOT NULL,
    repository_owner text NOT NULL,
    repository_name text NOT NULL,
    branch          text NOT NULL,
    commit_id       text NOT NULL CHECK (commit_id ~ '^[0-9a-f]{40}$'),
    revision        integer NOT NULL DEFAULT 0,
    -- The Idempotency-Key that the plan was started with, and a digest of that request.
    request_key     text,
    request_digest  bytea,
    created_at      timestamptz NOT NULL DEFAULT now(),
    updated_at      timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (account_id, id)
);
CREATE INDEX plans_by_change ON plans (account_id, updated_at DESC, id DESC);
CREATE UNIQUE INDEX plans_by_request ON plans (account_id, request_key) WHERE request_key IS NOT NULL;
ALTER TABLE plans ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON plans USING (account_id = current_account());

-- +goose StatementBegin
CREATE FUNCTION refuse_repinning() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE EXCEPTION 'the account, repository and commit of a plan never change';
END $$;
-- +goose StatementEnd
CREATE TRIGGER pin_never_changes BEFORE UPDATE OF account_id, repository_id, commit_id ON plans
    FOR EACH ROW EXECUTE FUNCTION refuse_repinning();

CREATE TABLE revisions (
    account_id  uuid NOT NULL,
    plan_id     uuid NOT NULL,
    number      integer NOT NULL,
    author_kind text NOT NULL,
    author_name text NOT NULL,
    body        text NOT NULL,
    assumptions jsonb NOT NULL,
    created_at  timestamptz NOT NULL DEFAULT clock_timestamp(),
    PRIMARY KEY (account_id, plan_id, number),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
ALTER TABLE revisions ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON revisions USING (account_id = current_account());

-- The log of reads and refusals. It never holds content.
CREATE TABLE reads (
    account_id uuid NOT NULL,
    plan_id    uuid NOT NULL,
    id         bigint GENERATED ALWAYS AS IDENTITY,
    actor_kind text NOT NULL,
    actor_name text NOT NULL,
    tool       text NOT NULL,
    status     text NOT NULL,
    reason     text NOT NULL,
    commit_id  text NOT NULL,
    path       text NOT NULL,
    blob_id    text NOT NULL,
    lines      int4multirange NOT NULL,
    created_at timestamptz NOT NULL DEFAULT now(),
    PRIMARY KEY (account_id, plan_id, id),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
ALTER TABLE reads ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON reads USING (account_id = current_account());

-- The lines of the plan's commit that a model or client was given. Unlike the log, this lasts as long
-- as the plan. A path can be too long for an index entry, so its digest is the key.
CREATE TABLE served_lines (
    account_id  uuid NOT NULL,
    plan_id     uuid NOT NULL,
    path_digest bytea NOT NULL,
    path        text NOT NULL,
    lines       int4multirange NOT NULL,
    PRIMARY KEY (account_id, plan_id, path_digest),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
ALTER TABLE served_lines ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON served_lines USING (account_id = current_account());
