-- name: ListingsClaim :many
UPDATE accounts SET lists_digest = @digest, lists_due_at = now() + make_interval(secs => sqlc.arg(seconds)::float8)
WHERE id IN (
    SELECT due.id FROM accounts due
    WHERE due.issuer = @issuer::text AND due.id > @after AND (due.lists_digest <> @digest OR due.lists_due_at <= now())
    ORDER BY due.id LIMIT @most::integer FOR NO KEY UPDATE SKIP LOCKED
)
RETURNING *;

-- name: ListingSettle :exec
-- A no is dropped if the account was found on the lists after it was read, as by a sign-in.
UPDATE accounts SET listed_login = @login::text, lists_digest = @digest,
    lists_due_at = now() + make_interval(secs => sqlc.arg(seconds)::float8),
    listed_at = CASE WHEN @is_listed::boolean THEN now() ELSE listed_at END,
    unlisted_at = CASE WHEN @is_listed::boolean THEN NULL WHEN @is_unlisted::boolean THEN coalesce(unlisted_at, now()) ELSE unlisted_at END
WHERE id = @id AND (@is_listed::boolean OR listed_at = @listed_at);
