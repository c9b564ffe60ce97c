-- name: StepsGet :one
SELECT list FROM steps WHERE account_id = @account_id AND plan_id = @plan_id;

-- name: StepsPut :exec
WITH summed AS (
    UPDATE plans p SET steps_total = @total, steps_closed = @closed, steps_begun = @begun WHERE p.account_id = @account_id AND p.id = @plan_id
)
INSERT INTO steps (account_id, plan_id, list) VALUES (@account_id, @plan_id, @list)
ON CONFLICT (account_id, plan_id) DO UPDATE SET list = excluded.list;
