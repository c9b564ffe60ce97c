-- +goose NO TRANSACTION
-- +goose Up

-- Completes what was stored before plans were shared or measured, so that no query has to allow for it. Each plan that needs it
-- is one transaction, under its lock and as its owner, so replicas keep serving and a run that fails can start again.
-- +goose StatementBegin
DO $$
DECLARE
    tenant uuid;
    plan uuid;
    owners_login text;
    owners_user bigint;
BEGIN
    PERFORM set_config('groundplan.lookup', 'sweep', true);
    FOREACH tenant IN ARRAY ARRAY(SELECT DISTINCT account_id FROM plans) LOOP
        COMMIT;
        PERFORM set_config('groundplan.account', tenant::text, true);
        SELECT coalesce(c.login, a.name), coalesce(c.github_user_id, 0) INTO owners_login, owners_user
        FROM accounts a LEFT JOIN github_connections c ON c.account_id = a.id WHERE a.id = tenant;

        FOREACH plan IN ARRAY ARRAY(
            SELECT id FROM plans WHERE account_id = tenant AND stored_bytes IS NULL
            UNION SELECT plan_id FROM revisions WHERE account_id = tenant AND author_login = ''
            UNION SELECT plan_id FROM reads WHERE account_id = tenant AND actor_login = ''
            UNION SELECT plan_id FROM turns WHERE account_id = tenant AND starter_login = ''
            UNION SELECT p.id FROM plans p JOIN guests g ON (g.account_id, g.plan_id) = (p.account_id, p.id)
                WHERE p.account_id = tenant AND p.predecessor_id IS NOT NULL AND g.wrote_first IS NULL
            UNION SELECT r.plan_id FROM revisions r JOIN plans p ON (p.account_id, p.id) = (r.account_id, r.plan_id)
                WHERE r.account_id = tenant AND r.number = 1 AND p.predecessor_id IS NOT NULL
                  AND r.assumptions @? '$[*] ? (@.confirmed == true && !exists(@.confirmedByLogin))'
        ) LOOP
            COMMIT;
            PERFORM set_config('groundplan.account', tenant::text, true), set_config('synchronous_commit', 'off', true);
            PERFORM FROM plans WHERE account_id = tenant AND id = plan FOR NO KEY UPDATE;

            -- What has no author is the owner's. Later revisions, and successors, kept such a confirmation as it was.
            UPDATE revisions SET author_login = owners_login, author_user = owners_user
            WHERE account_id = tenant AND plan_id = plan AND author_login = '';
            UPDATE reads SET actor_login = owners_login WHERE account_id = tenant AND plan_id = plan AND actor_login = '';
            UPDATE revisions r SET assumptions = (
                SELECT jsonb_agg(CASE WHEN a.value @> '{"confirmed": true}'
                    THEN jsonb_build_object('confirmedByLogin', owners_login) || a.value ELSE a.value END ORDER BY a.ordinality)
                FROM jsonb_array_elements(r.assumptions) WITH ORDINALITY a
            )
            WHERE r.account_id = tenant AND r.plan_id = plan
              AND r.assumptions @? '$[*] ? (@.confirmed == true && !exists(@.confirmedByLogin))';

            -- Nor was such a turn marked if it read the owner's working tree, which keeps it from colleagues.
            UPDATE turns t SET starter_login = owners_login, used_checkout = t.used_checkout OR t.id IN (
                SELECT m.turn_id FROM messages m
                WHERE m.account_id = tenant AND m.plan_id = plan AND position('"tool":"get_working_'::bytea IN m.shown) > 0
            )
            WHERE t.account_id = tenant AND t.plan_id = plan AND t.starter_login = '';

            -- Where it was not noted who wrote a successor's first text, that is whoever wrote anything in its predecessor.
            UPDATE guests g SET wrote_first = EXISTS (
                SELECT FROM plans p JOIN revisions e ON (e.account_id, e.plan_id) = (p.account_id, p.predecessor_id)
                WHERE p.account_id = tenant AND p.id = plan AND e.author_account = g.guest_account AND e.created_at < p.created_at
            )
            WHERE g.account_id = tenant AND g.plan_id = plan AND g.wrote_first IS NULL;

            UPDATE plans SET stored_bytes =
                (SELECT coalesce(sum(octet_length(body) + octet_length(assumptions::text)), 0) FROM revisions WHERE account_id = tenant AND plan_id = plan)
                + (SELECT coalesce(sum(octet_length(message)), 0) FROM turns WHERE account_id = tenant AND plan_id = plan)
                + (SELECT coalesce(sum(octet_length(content) + octet_length(shown)), 0) FROM messages WHERE account_id = tenant AND plan_id = plan)
                + (SELECT coalesce(sum(octet_length(body)), 0) FROM comments WHERE account_id = tenant AND plan_id = plan)
                + (SELECT coalesce(sum(octet_length(body)), 0) FROM reviews WHERE account_id = tenant AND plan_id = plan)
            WHERE account_id = tenant AND id = plan;
        END LOOP;
    END LOOP;
END
$$;
-- +goose StatementEnd

-- This fails if a plan was missed.
ALTER TABLE plans ALTER COLUMN stored_bytes SET DEFAULT 0, ALTER COLUMN stored_bytes SET NOT NULL;
