-- +goose Up

-- What one revision's citations name at the plan's commit, once they have all been checked.
CREATE TABLE citations (
    account_id uuid NOT NULL,
    plan_id    uuid NOT NULL,
    revision   integer NOT NULL,
    citations  jsonb NOT NULL,
    PRIMARY KEY (account_id, plan_id),
    FOREIGN KEY (account_id, plan_id) REFERENCES plans ON DELETE CASCADE
);
ALTER TABLE citations ENABLE ROW LEVEL SECURITY, FORCE ROW LEVEL SECURITY;
CREATE POLICY tenant ON citations USING (account_id = current_account());

-- The plan that this one succeeds. That one may have been deleted since.
ALTER TABLE plans ADD COLUMN predecessor_id uuid;
