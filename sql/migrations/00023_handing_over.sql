-- +goose NO TRANSACTION
-- +goose Up

-- A plan is handed over by changing its account, under the lookup "handover". Its repository and commit still never change.
-- +goose StatementBegin
CREATE OR REPLACE FUNCTION refuse_repinning() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    IF current_lookup() = 'handover' AND (NEW.repository_id, NEW.commit_id) = (OLD.repository_id, OLD.commit_id) THEN
        RETURN NEW;
    END IF;
    RAISE EXCEPTION 'the repository and commit of a plan never change, and its account only in a handover';
END $$;
-- +goose StatementEnd

-- Only the tenant's own plans can be updated, as before. These let such a row leave.
DROP POLICY IF EXISTS handover_select ON plans;
CREATE POLICY handover_select ON plans FOR SELECT USING (current_lookup() = 'handover');
DROP POLICY IF EXISTS handover_update ON plans;
CREATE POLICY handover_update ON plans FOR UPDATE USING (false) WITH CHECK (current_lookup() = 'handover');

-- All that belongs to a plan follows it there. Replacing a key locks two tables, so each is one short transaction, which gives way
-- before a replica that is serving could be taken for a deadlock. The keys held until now, so no row is read.
-- +goose StatementBegin
DO $$
DECLARE
    old record;
    definition text;
BEGIN
    FOR old IN
        SELECT conrelid::regclass::text AS child, conname AS name, pg_get_constraintdef(oid) AS definition FROM pg_constraint
        WHERE contype = 'f' AND confrelid IN ('plans'::regclass, 'threads'::regclass) AND confupdtype <> 'c'
    LOOP
        definition := replace(old.definition, 'ON DELETE', 'ON UPDATE CASCADE ON DELETE');
        IF old.child = 'deliveries' THEN
            definition := replace(definition, 'KEY (account_id, plan_id)', 'KEY (plan_account, plan_id)');
        END IF;
        LOOP
            COMMIT;
            BEGIN
                SET LOCAL lock_timeout = '300ms';
                EXECUTE format('ALTER TABLE %s DROP CONSTRAINT %I, ADD CONSTRAINT %2$I %s NOT VALID', old.child, old.name, definition);
                EXIT;
            EXCEPTION WHEN lock_not_available OR deadlock_detected THEN
                PERFORM pg_sleep(1);
            END;
        END LOOP;
    END LOOP;
END
$$;
-- +goose StatementEnd
