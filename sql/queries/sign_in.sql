-- name: SessionInsert :exec
INSERT INTO sessions (hash, account_id, expires_at) VALUES (@hash, @account_id, now() + make_interval(secs => sqlc.arg(seconds)::integer));

-- name: SessionAccount :one
SELECT a.* FROM sessions s JOIN accounts a ON a.id = s.account_id
WHERE s.hash = @hash AND s.expires_at > now() AND a.disabled_at IS NULL AND a.unlisted_at IS NULL;

-- name: SessionList :many
SELECT created_at, expires_at FROM sessions WHERE account_id = @account_id AND expires_at > now() ORDER BY created_at;

-- name: SessionDelete :exec
DELETE FROM sessions WHERE hash = @hash;

-- name: TicketInsert :exec
INSERT INTO tickets (hash, kind, holder, account_id, return_to, via_host, pending, expires_at)
VALUES (@hash, @kind, @holder, @account_id, @return_to, @via_host, @pending, now() + make_interval(secs => sqlc.arg(seconds)::integer));

-- name: TicketTake :one
DELETE FROM tickets WHERE hash = @hash AND kind = @kind AND holder = @holder AND expires_at > now() RETURNING *;

-- name: SignInSweep :exec
WITH ended AS (DELETE FROM sessions s WHERE s.expires_at < now())
DELETE FROM tickets t WHERE t.expires_at < now() AND t.pending IS NULL;

-- name: AbandonedTicketsTake :many
DELETE FROM tickets WHERE expires_at < now() AND pending IS NOT NULL RETURNING account_id::uuid AS owner, pending;

-- name: PendingTicketsTake :many
DELETE FROM tickets WHERE account_id = sqlc.arg(account_id)::uuid AND pending IS NOT NULL RETURNING pending;
