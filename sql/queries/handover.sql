-- name: PlanFamily :many
-- A plan with its predecessors and successors, and theirs.
WITH RECURSIVE family AS (
    SELECT own.id, own.predecessor_id FROM plans own WHERE own.account_id = @account_id AND own.id = @id
    UNION
    SELECT p.id, p.predecessor_id FROM plans p JOIN family f ON p.id = f.predecessor_id OR p.predecessor_id = f.id WHERE p.account_id = @account_id
)
SELECT family.id FROM family ORDER BY family.id;

-- name: PlansHaveRunningTurn :one
SELECT EXISTS (SELECT FROM turns WHERE account_id = @account_id AND plan_id = ANY (@ids::uuid[]) AND ended_at IS NULL);

-- name: OwnerSwap :exec
-- A null account is the owner's. So the owner's work gets their account, the heir's loses it, and the two change places as guests.
WITH revised AS (
    UPDATE revisions r SET author_account = CASE WHEN r.author_account IS NULL THEN r.account_id END
    WHERE r.account_id = @account_id AND r.plan_id = @plan_id AND coalesce(r.author_account, @heir::uuid) = @heir::uuid
), logged AS (
    UPDATE reads d SET actor_account = CASE WHEN d.actor_account IS NULL THEN d.account_id END
    WHERE d.account_id = @account_id AND d.plan_id = @plan_id AND coalesce(d.actor_account, @heir::uuid) = @heir::uuid
), started AS (
    UPDATE turns t SET starter_account = CASE WHEN t.starter_account IS NULL THEN t.account_id END
    WHERE t.account_id = @account_id AND t.plan_id = @plan_id AND coalesce(t.starter_account, @heir::uuid) = @heir::uuid
), moved_in AS (
    DELETE FROM guests g WHERE g.account_id = @account_id AND g.plan_id = @plan_id AND g.guest_account = @heir::uuid
)
INSERT INTO guests (account_id, plan_id, guest_account, github_user, login, wrote_first)
VALUES (@account_id, @plan_id, @account_id, @github_user, @login, false);

-- name: PlansMove :exec
-- Every foreign key to a plan cascades.
UPDATE plans SET account_id = @heir, request_key = NULL, request_digest = NULL, owner_seen = 0, owner_seen_before = 0, updated_at = clock_timestamp()
WHERE account_id = @account_id AND id = ANY (@ids::uuid[]);
