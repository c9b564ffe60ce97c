-- name: TurnInsert :one
INSERT INTO turns (account_id, plan_id, id, message, request_key, request_digest, after_event, due_at, starter_account, starter_login)
SELECT p.account_id, p.id, @id, @message, sqlc.narg(request_key)::text, @request_digest, p.last_event, now() + make_interval(secs => sqlc.arg(lease)::float8),
    sqlc.narg(starter_account)::uuid, @starter_login
FROM plans p WHERE p.account_id = @account_id AND p.id = @plan_id
ON CONFLICT DO NOTHING
RETURNING *;

-- name: TurnByRequest :one
SELECT * FROM turns WHERE account_id = @account_id AND plan_id = @plan_id AND request_key = @request_key::text;

-- name: TurnGet :one
SELECT * FROM turns WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id;

-- name: TurnList :many
SELECT * FROM turns WHERE account_id = @account_id AND plan_id = @plan_id AND number < @before
  AND (NOT used_checkout OR @with_checkout::boolean AND starter_account IS NULL)
ORDER BY number DESC LIMIT @page_size::integer;

-- name: TurnLoad :one
SELECT (SELECT count(*) FROM turns t WHERE t.ended_at IS NULL
           AND (t.account_id = @account_id AND t.starter_account IS NULL OR t.starter_account = @account_id))::integer AS running,
       coalesce((SELECT u.tokens FROM token_usage u WHERE u.account_id = @account_id AND u.day = (now() AT TIME ZONE 'UTC')::date), 0)::bigint AS tokens_today;

-- name: TurnClaim :one
UPDATE turns SET held = true, epoch = epoch + 1, status = 'running', started_at = coalesce(started_at, now()),
    due_at = now() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id AND NOT held AND ended_at IS NULL
RETURNING *;

-- name: TurnRenew :one
UPDATE turns SET due_at = now() + make_interval(secs => sqlc.arg(lease)::float8)
WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id AND epoch = @epoch AND held AND ended_at IS NULL
RETURNING id;

-- name: TurnHeld :one
SELECT id FROM turns
WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id AND epoch = @epoch AND held AND ended_at IS NULL
FOR NO KEY UPDATE;

-- name: TurnEnd :one
UPDATE turns SET status = @status, reason = @reason, ended_at = clock_timestamp()
WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id AND ended_at IS NULL
RETURNING id;

-- name: TurnUnfinishedText :many
-- The pieces of text that a running turn has streamed since its last step was stored, or begun again.
WITH own AS (
    SELECT e.id, e.type, e.data FROM events e JOIN turns t USING (account_id, plan_id)
    WHERE e.account_id = @account_id AND e.plan_id = @plan_id AND t.id = @id AND t.ended_at IS NULL AND e.id > t.after_event
)
SELECT data FROM own
WHERE type = 'text.delta' AND id > (SELECT coalesce(max(id), 0) FROM own WHERE type IN ('text.reset', 'tool.called'))
ORDER BY id;

-- name: TurnLastActivity :one
WITH own AS (
    SELECT e.id, e.type, e.data, e.created_at FROM events e JOIN turns t USING (account_id, plan_id)
    WHERE e.account_id = @account_id AND e.plan_id = @plan_id AND t.id = @id AND e.id > t.after_event AND e.type ~ '^(turn|text|tool)\.'
)
SELECT extract(epoch FROM now() - t.created_at)::float8 AS turn_age,
    extract(epoch FROM now() - coalesce(latest.created_at, t.created_at))::float8 AS event_age,
    coalesce(latest.type, '')::text AS type, coalesce(latest.data, '')::text AS data,
    (SELECT count(*) FROM own w WHERE w.type = 'turn.waiting'
        AND w.id > (SELECT coalesce(max(c.id), 0) FROM own c WHERE c.type = 'tool.called'))::integer AS waits
FROM turns t LEFT JOIN (SELECT * FROM own ORDER BY id DESC LIMIT 1) latest ON true
WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND t.id = @id;

-- name: TurnKeepText :exec
UPDATE turns SET stopped_text = @stopped_text WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id;

-- name: TurnUsedCheckout :exec
UPDATE turns SET used_checkout = true WHERE account_id = @account_id AND plan_id = @plan_id AND id = @id;

-- name: TurnsWithCheckout :many
SELECT id FROM turns WHERE account_id = @account_id AND plan_id = @plan_id AND used_checkout AND (@owners_too::boolean OR starter_account IS NOT NULL);

-- name: TurnsRequeue :many
UPDATE turns t SET held = false, due_at = now() + make_interval(secs => sqlc.arg(lease)::float8)
FROM (SELECT d.account_id, d.plan_id, d.id FROM turns d WHERE d.ended_at IS NULL AND d.due_at <= now() LIMIT 500 FOR NO KEY UPDATE SKIP LOCKED) due
WHERE (t.account_id, t.plan_id, t.id) = (due.account_id, due.plan_id, due.id)
RETURNING t.account_id, t.plan_id, t.id, coalesce(t.starter_account, t.account_id)::uuid AS starter;

-- name: TurnCharge :exec
UPDATE turns t SET input_tokens = t.input_tokens + sqlc.arg(input)::integer, output_tokens = t.output_tokens + sqlc.arg(output)::integer,
    cache_read_tokens = t.cache_read_tokens + sqlc.arg(cache_read)::integer, cache_write_tokens = t.cache_write_tokens + sqlc.arg(cache_write)::integer
WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND t.id = @id;

-- name: UsageAdd :one
INSERT INTO token_usage AS u (account_id, day, tokens) VALUES (@account_id, (now() AT TIME ZONE 'UTC')::date, sqlc.arg(total)::bigint)
ON CONFLICT (account_id, day) DO UPDATE SET tokens = u.tokens + excluded.tokens
RETURNING tokens;

-- name: UsageList :many
SELECT day::text AS day, tokens FROM token_usage WHERE account_id = @account_id ORDER BY token_usage.day DESC;

-- name: MessageInsert :exec
INSERT INTO messages (account_id, plan_id, turn_id, content, shown) VALUES (@account_id, @plan_id, @turn_id, @content, @shown);

-- name: MessageContents :many
SELECT content FROM messages WHERE account_id = @account_id AND plan_id = @plan_id
ORDER BY id DESC LIMIT @most::integer;

-- name: MessagesShown :many
SELECT turn_id, shown FROM messages WHERE account_id = @account_id AND plan_id = @plan_id AND turn_id = ANY (@turn_ids::uuid[]) ORDER BY id;

-- name: EventsAppend :exec
WITH counted AS (
    UPDATE plans p SET last_event = p.last_event + cardinality(@types::text[])
    WHERE p.account_id = @account_id AND p.id = @plan_id
    RETURNING p.account_id, p.id, p.last_event - cardinality(@types::text[]) AS before
), stored AS (
    INSERT INTO events (account_id, plan_id, id, type, data)
    SELECT c.account_id, c.id, c.before + n, (@types::text[])[n], (@data::text[])[n]
    FROM counted c, generate_series(1, cardinality(@types::text[])) n
)
SELECT pg_notify('groundplan_events', c.id::text) FROM counted c;

-- name: EventList :many
-- The data of a turn's event starts with the turn's id.
SELECT e.id, e.type, e.data FROM events e
WHERE e.account_id = @account_id AND e.plan_id = @plan_id AND e.id > @after AND left(e.data, 45) NOT IN (
    SELECT '{"turn":"' || t.id FROM turns t WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND t.used_checkout
      AND (NOT @with_checkout::boolean OR t.starter_account IS NOT NULL))
ORDER BY e.id LIMIT @page_size::integer;
