-- +goose NO TRANSACTION
-- +goose Up

-- How many of a plan's citations its own work had changed when they were last held against the default branch.
ALTER TABLE plans ADD COLUMN IF NOT EXISTS fresh_own integer NOT NULL DEFAULT 0;
