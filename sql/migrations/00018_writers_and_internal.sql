-- +goose NO TRANSACTION
-- +goose Up

-- The guest wrote the text with which this successor began, so their approval of it does not count. It is null where that was
-- not noted.
ALTER TABLE guests ADD COLUMN IF NOT EXISTS wrote_first boolean;

-- The repository was internal, or public, when its readers became the audience, so the owner meant the whole enterprise. A plan
-- that was shared before this was noted keeps its readers.
ALTER TABLE plans ADD COLUMN IF NOT EXISTS shared_internally boolean NOT NULL DEFAULT true;
