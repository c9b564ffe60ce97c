-- +goose Up

-- A replica removes the snapshot of a commit that no plan has, whoever's plan it was.
CREATE INDEX plans_by_commit ON plans (repository_id, commit_id);
CREATE POLICY sweep ON plans FOR SELECT USING (current_lookup() = 'sweep');
