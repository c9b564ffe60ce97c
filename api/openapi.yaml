openapi: 3.0.3
info:
  title: Groundplan
  version: "1"
  description: |
    Plans that are pinned to one commit of a GitHub repository.

    Times are RFC 3339, lines are counted from 1 with both ends included, and a character is a Unicode
    code point. Enumerations in answers are open: later releases may add values. A request body may
    have up to 8 MiB, and an unknown key in one is refused. `x-scope` is the scope that an operation needs.
security:
  - bearer: []
  - session: []
paths:
  /healthz:
    get:
      operationId: getHealth
      tags: [Service]
      summary: Whether the process is alive
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
  /readyz:
    get:
      operationId: getReadiness
      tags: [Service]
      summary: Whether the database can be written and the process is not shutting down
      security: []
      responses:
        "200": { $ref: "#/components/responses/Healthy" }
        default: { $ref: "#/components/responses/Failure" }
  /openapi.json:
    get:
      operationId: getOpenAPI
      tags: [Service]
      summary: This document
      security: []
      responses:
        "200":
          description: The document.
          content: { application/json: { schema: { type: object } } }
  /download/SHA256SUMS:
    get:
      operationId: getChecksums
      tags: [Service]
      summary: The files that the service offers, with their checksums
      security: []
      responses:
        "200":
          description: A line for each file, as `sha256sum` writes it.
          content: { text/plain: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }
  /download/{file}:
    get:
      operationId: download
      tags: [Service]
      summary: The command, of the service's own version
      description: A binary is named `groundplan-OS-ARCH`, as in `groundplan-linux-amd64`. A `Range` header resumes a download.
      security: []
      parameters:
        - { name: file, in: path, required: true, schema: { type: string } }
      responses:
        "200":
          description: The file.
          content: { application/octet-stream: { schema: { type: string, format: binary } } }
        default: { $ref: "#/components/responses/Failure" }

  /auth/github:
    get:
      operationId: beginSignIn
      tags: [Signing in]
      summary: Send a browser to GitHub to sign in
      security: []
      parameters:
        - { name: returnTo, in: query, description: "A path of this site, or an address on an allowed origin.", schema: { type: string, maxLength: 4000 } }
      responses:
        "303": { $ref: "#/components/responses/Onward" }
        default: { $ref: "#/components/responses/Failure" }
  /auth/github/connect:
    get:
      operationId: beginConnect
      tags: [Signing in]
      summary: Follow a link that connects GitHub
      security: []
      parameters:
        - $ref: "#/components/parameters/Ticket"
      responses:
        "303": { $ref: "#/components/responses/Onward" }
        default: { $ref: "#/components/responses/Failure" }
  /auth/github/callback:
    get:
      operationId: finishAuthorization
      tags: [Signing in]
      summary: Where GitHub sends a browser back
      security: []
      parameters:
        - { name: state, in: query, schema: { type: string } }
        - { name: code, in: query, schema: { type: string } }
        - { name: error, in: query, schema: { type: string } }
      responses:
        "303": { $ref: "#/components/responses/Onward" }
        default: { $ref: "#/components/responses/Failure" }
  /auth/link:
    get:
      operationId: followSignInLink
      tags: [Signing in]
      summary: Follow a one-time sign-in link
      security: []
      parameters:
        - $ref: "#/components/parameters/Ticket"
      responses:
        "303": { $ref: "#/components/responses/Onward" }
        default: { $ref: "#/components/responses/Failure" }
  /auth/sign-out:
    post:
      operationId: signOut
      tags: [Signing in]
      summary: End the browser's session
      security: []
      responses:
        "204": { description: It is signed out. }
        default: { $ref: "#/components/responses/Failure" }
  /webhooks/github:
    post:
      operationId: receiveWebhook
      tags: [GitHub]
      summary: Receive an event that GitHub signed with `X-Hub-Signature-256`
      description: An event only prompts a recheck, of its sender's connections or, for a push, of the repository's plans. It may have up to 25 MiB.
      security: []
      responses:
        "204": { description: It is dealt with. }
        default: { $ref: "#/components/responses/Failure" }

  /api/me:
    get:
      operationId: getMe
      tags: [Account]
      summary: Describe the account and the credential's scopes
      responses:
        "200":
          description: The account.
          content: { application/json: { schema: { $ref: "#/components/schemas/Me" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteMe
      tags: [Account]
      summary: Delete the account and everything that it holds
      x-scope: manage
      responses:
        "200": { $ref: "#/components/responses/Gone" }
        default: { $ref: "#/components/responses/Failure" }
  /api/me/export:
    get:
      operationId: exportMe
      tags: [Account]
      summary: Export everything that the account holds, without credentials or source
      description: It needs `plans:read` too.
      x-scope: manage
      responses:
        "200":
          description: The export.
          content: { application/json: { schema: { $ref: "#/components/schemas/Export" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/keys:
    get:
      operationId: listKeys
      tags: [Account]
      summary: List the API keys
      x-scope: manage
      responses:
        "200":
          description: The keys.
          content: { application/json: { schema: { $ref: "#/components/schemas/KeyList" } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createKey
      tags: [Account]
      summary: Make an API key
      description: A key cannot make one that has more scopes or outlives it.
      x-scope: manage
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/KeyRequest" } } }
      responses:
        "201":
          description: The key, and its one showing.
          content: { application/json: { schema: { $ref: "#/components/schemas/NewKey" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/keys/{key}:
    delete:
      operationId: revokeKey
      tags: [Account]
      summary: Revoke an API key
      x-scope: manage
      parameters:
        - { name: key, in: path, required: true, schema: { type: string, format: uuid } }
      responses:
        "200": { $ref: "#/components/responses/Gone" }
        default: { $ref: "#/components/responses/Failure" }
  /api/grants:
    get:
      operationId: listGrants
      tags: [Account]
      summary: List the MCP clients that have been approved
      x-scope: manage
      responses:
        "200":
          description: The grants.
          content: { application/json: { schema: { $ref: "#/components/schemas/GrantList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/grants/{grant}:
    delete:
      operationId: revokeGrant
      tags: [Account]
      summary: End a client's access
      x-scope: manage
      parameters:
        - { name: grant, in: path, required: true, schema: { type: string, format: uuid } }
      responses:
        "200": { $ref: "#/components/responses/Gone" }
        default: { $ref: "#/components/responses/Failure" }

  /api/github/connection/link:
    post:
      operationId: createConnectLink
      tags: [GitHub]
      summary: Get the address at which a browser connects GitHub through the app
      description: |
        With a bearer token, the browser comes back to `returnTo` with `groundplan_code` to redeem, or with
        `groundplan_error`. With a session, the connection is made at once.
      x-scope: manage
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/ConnectLinkRequest" } } }
      responses:
        "201":
          description: The address, good once and for ten minutes.
          content: { application/json: { schema: { $ref: "#/components/schemas/ConnectLink" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/github/connection/redeem:
    post:
      operationId: redeemConnection
      tags: [GitHub]
      summary: Complete a pending connection
      x-scope: manage
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RedeemRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/ConnectionState" }
        default: { $ref: "#/components/responses/Failure" }
  /api/github/connection:
    get:
      operationId: getConnection
      tags: [GitHub]
      summary: Describe the account's GitHub connection
      x-scope: manage
      responses:
        "200": { $ref: "#/components/responses/ConnectionState" }
        default: { $ref: "#/components/responses/Failure" }
    put:
      operationId: putConnection
      tags: [GitHub]
      summary: Connect GitHub with a token
      description: The token is tried first. If GitHub refuses it, an earlier connection stays.
      x-scope: manage
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TokenRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/ConnectionState" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteConnection
      tags: [GitHub]
      summary: Disconnect GitHub, and revoke the token if the app issued it
      x-scope: manage
      responses:
        "200": { $ref: "#/components/responses/ConnectionState" }
        default: { $ref: "#/components/responses/Failure" }
  /api/github/repositories:
    get:
      operationId: listRepositories
      tags: [GitHub]
      summary: List the repositories that the connection can read, newest push first
      description: An answer holds up to 300. With `q`, it looks through up to 5,000. Those pushed to while you follow the cursor come at the end, so one may come twice.
      x-scope: plans:read
      parameters:
        - name: q
          in: query
          description: Words that `owner/name` must hold, in any case, or a repository's address.
          allowEmptyValue: true
          schema: { type: string, maxLength: 500 }
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: The repositories.
          content: { application/json: { schema: { $ref: "#/components/schemas/RepositoryList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/github/bases:
    get:
      operationId: listBases
      tags: [GitHub]
      summary: List some of the branches and open pull requests from which a plan can start
      x-scope: plans:read
      parameters:
        - { name: repository, in: query, required: true, description: "`OWNER/NAME`, or its address.", schema: { type: string, maxLength: 500 } }
      responses:
        "200":
          description: The first 100 branches, and the latest 30 pull requests.
          content: { application/json: { schema: { $ref: "#/components/schemas/BaseList" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/plans:
    get:
      operationId: listPlans
      tags: [Plans]
      summary: List plans without their documents, last changed first
      description: |
        Plans that change while you follow the cursor come at the end, so one may come twice and none is missed.
        Other people's plans are listed only once GitHub has said that the caller may read their repositories.
      x-scope: plans:read
      parameters:
        - { name: view, in: query, allowEmptyValue: true, description: "`mine` (the default), `shared`, `all`, or `to-review` for those that await the caller's review.", schema: { type: string, maxLength: 20 } }
        - { name: q, in: query, allowEmptyValue: true, description: "Up to 20 words, each of which the name or the body must hold, in any case.", schema: { type: string, maxLength: 500 } }
        - { name: repository, in: query, allowEmptyValue: true, description: "`OWNER/NAME`, as it was when the plan was started.", schema: { type: string, maxLength: 500 } }
        - { name: status, in: query, allowEmptyValue: true, description: A `PlanStatus`., schema: { type: string, maxLength: 20 } }
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: Up to 100 plans.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanList" } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: startPlan
      tags: [Plans]
      summary: Start a plan at the present commit of a repository's default branch, or of another base
      description: The server resolves the commit. A commit, ref or sha in the request is refused, and so is a branch outside `base`.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/StartRequest" } } }
      responses:
        "201": { $ref: "#/components/responses/OnePlan" }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: getPlan
      tags: [Plans]
      summary: Get a plan
      x-scope: plans:read
      responses:
        "200": { $ref: "#/components/responses/OnePlan" }
        default: { $ref: "#/components/responses/Failure" }
    patch:
      operationId: renamePlan
      tags: [Plans]
      summary: Rename a plan, or archive it
      x-scope: plans:write
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/RenameRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/OnePlan" }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deletePlan
      tags: [Plans]
      summary: Delete a plan and all that is kept for it
      description: Only its owner can.
      x-scope: plans:write
      responses:
        "200": { $ref: "#/components/responses/Gone" }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/reads:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: listReads
      tags: [Plans]
      summary: List what was read or refused, newest first, without content
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: Up to 100 reads.
          content: { application/json: { schema: { $ref: "#/components/schemas/ReadList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/document:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    put:
      operationId: putDocument
      tags: [Documents]
      summary: Save the document as a person
      description: If the plan is no longer at `baseRevision`, the answer is a 409 with the current `revision`.
      x-scope: plans:write
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/DocumentRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/OnePlan" }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/preview:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    post:
      operationId: previewDocument
      tags: [Documents]
      summary: Check a body's citations without saving it
      x-scope: plans:read
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/PreviewRequest" } } }
      responses:
        "200":
          description: What a save of that body would report.
          content: { application/json: { schema: { $ref: "#/components/schemas/Preview" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/revisions:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: listRevisions
      tags: [Documents]
      summary: List revisions without their documents, newest first
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: Up to 100 revisions.
          content: { application/json: { schema: { $ref: "#/components/schemas/RevisionList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/revisions/{number}:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - $ref: "#/components/parameters/RevisionNumber"
    get:
      operationId: getRevision
      tags: [Documents]
      summary: Get a revision
      x-scope: plans:read
      responses:
        "200":
          description: The revision.
          content: { application/json: { schema: { $ref: "#/components/schemas/RevisionAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/revisions/{number}/diff:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - $ref: "#/components/parameters/RevisionNumber"
    get:
      operationId: diffRevision
      tags: [Documents]
      summary: Compare a revision with the one before it, or with `base`
      x-scope: plans:read
      parameters:
        - { name: base, in: query, x-go-type-skip-optional-pointer: false, schema: { type: integer, minimum: 0, maximum: 1000000000, x-go-type-skip-optional-pointer: false } }
      responses:
        "200":
          description: Unified diffs.
          content: { application/json: { schema: { $ref: "#/components/schemas/RevisionDiff" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/revisions/{number}/restore:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - $ref: "#/components/parameters/RevisionNumber"
    post:
      operationId: restoreRevision
      tags: [Documents]
      summary: Save a revision's document as a new revision
      x-scope: plans:write
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/RestoreRequest" } } }
      responses:
        "200": { $ref: "#/components/responses/OnePlan" }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/drift:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: getDrift
      tags: [Documents]
      summary: Compare the citations with the plan's base as it is now
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: The result of `check_drift`, which may be a refusal.
          content: { application/json: { schema: { $ref: "#/components/schemas/ToolResult" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/successor:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    post:
      operationId: startSuccessor
      tags: [Plans]
      summary: Start a plan at today's commit, with this one's document carried over
      description: Without `base` it has the plan's base or, if that has ended, the branch where the work went. It needs `plans:read` too.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/SuccessorRequest" } } }
      responses:
        "201": { $ref: "#/components/responses/OnePlan" }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/handoff:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: getHandoff
      tags: [Documents]
      summary: Get the plan as Markdown for a coding agent
      x-scope: plans:read
      parameters:
        - { name: compact, in: query, description: "State the commit once, and leave citations as they are written.", schema: { type: boolean } }
      responses:
        "200":
          description: The handoff.
          content: { text/markdown: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/coverage:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: getCoverage
      tags: [Documents]
      summary: Hold a pull request or a ref against what the plan meant to change
      x-scope: plans:read
      parameters:
        # 0 is no pull request. The Go client sends it beside a ref.
        - { name: pull, in: query, schema: { type: integer, minimum: 0, maximum: 1000000000 } }
        - { name: ref, in: query, schema: { type: string, maxLength: 500 } }
        - name: steps
          in: query
          description: "What the change answers for: ids, positions and ranges, as in `s1,s2` or `1-3`, or `done`. By default the pull request's `Steps:` line, or else the whole plan."
          schema: { type: string, maxLength: 4000 }
      responses:
        "200":
          description: The coverage.
          content: { application/json: { schema: { $ref: "#/components/schemas/Coverage" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/plans/{id}/sharing:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: getSharing
      tags: [Sharing and review]
      summary: Say who has a plan
      x-scope: plans:read
      responses:
        "200":
          description: Who has it.
          content: { application/json: { schema: { $ref: "#/components/schemas/Sharing" } } }
        default: { $ref: "#/components/responses/Failure" }
    put:
      operationId: putSharing
      tags: [Sharing and review]
      summary: Replace who has a plan
      description: Only its owner can. Its revisions, reads and conversation are shared with it.
      x-scope: plans:share
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/SharingRequest" } } }
      responses:
        "200":
          description: Who has it now.
          content: { application/json: { schema: { $ref: "#/components/schemas/Sharing" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/handover:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    post:
      operationId: handOverPlan
      tags: [Sharing and review]
      summary: Make a colleague the owner of a plan, with its predecessors and successors
      description: Only its owner can, who stays as an editor. The colleague needs an account whose connection can read the repository.
      x-scope: manage
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/HandoverRequest" } } }
      responses:
        "200":
          description: What was handed over.
          content: { application/json: { schema: { $ref: "#/components/schemas/Handover" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/comments:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: listComments
      tags: [Sharing and review]
      summary: List comment threads, oldest first
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
        - { name: open, in: query, description: Leave out those that are resolved., schema: { type: boolean } }
      responses:
        "200":
          description: Up to 100 threads.
          content: { application/json: { schema: { $ref: "#/components/schemas/ThreadList" } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: addComment
      tags: [Sharing and review]
      summary: Begin a thread, or reply in one
      description: It needs `plans:read` too, and the role of a commenter.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CommentRequest" } } }
      responses:
        "201":
          description: The comment.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommentAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/comments/{comment}:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - { name: comment, in: path, required: true, schema: { type: string, format: uuid } }
    patch:
      operationId: changeComment
      tags: [Sharing and review]
      summary: Change one's own comment, or resolve or reopen its thread
      description: It needs `plans:read` too.
      x-scope: plans:write
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/CommentChange" } } }
      responses:
        "200":
          description: The comment and its thread.
          content: { application/json: { schema: { $ref: "#/components/schemas/CommentAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
    delete:
      operationId: deleteComment
      tags: [Sharing and review]
      summary: Delete one's own comment, or any on one's own plan
      description: It needs `plans:read` too. Replies stay.
      x-scope: plans:write
      responses:
        "200": { $ref: "#/components/responses/Gone" }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/review-requests:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    post:
      operationId: requestReview
      tags: [Sharing and review]
      summary: Ask people for a review, and share the plan with them as commenters
      description: Only its owner can.
      x-scope: plans:share
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/ReviewersRequest" } } }
      responses:
        "201":
          description: Who has the plan now.
          content: { application/json: { schema: { $ref: "#/components/schemas/Sharing" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/reviews:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: listReviews
      tags: [Sharing and review]
      summary: List reviews, newest first
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: Up to 100 reviews.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanReviewList" } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: submitReview
      tags: [Sharing and review]
      summary: Approve the present revision, or ask for changes
      description: Only a session or a host's JWT can; a key gets 403. It is a 409 unless `revision` is the present one.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/VerdictRequest" } } }
      responses:
        "201":
          description: The review.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanReviewAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/reviews/{review}/dismiss:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - { name: review, in: path, required: true, schema: { type: string, format: uuid } }
    post:
      operationId: dismissReview
      tags: [Sharing and review]
      summary: Set a request for changes aside
      description: Only the owner can, with a session or a host's JWT. It is a 409 for a review that does not hold the plan back.
      x-scope: plans:write
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/EmptyRequest" } } }
      responses:
        "200":
          description: The review.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanReviewAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/inbox:
    get:
      operationId: getInbox
      tags: [Sharing and review]
      summary: List notifications, newest first
      description: It has none about a plan that the caller cannot open now.
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: Up to 100 notifications.
          content: { application/json: { schema: { $ref: "#/components/schemas/Inbox" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/inbox/read:
    post:
      operationId: markInboxRead
      tags: [Sharing and review]
      summary: Mark notifications as read
      x-scope: plans:write
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/InboxReadRequest" } } }
      responses:
        "200":
          description: They are marked.
          content: { application/json: { schema: { $ref: "#/components/schemas/InboxRead" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/plans/{id}/overlaps:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: listOverlaps
      tags: [Steps and watching]
      summary: List the open plans that get in this one's way
      description: Only plans that the caller's own list has are compared.
      x-scope: plans:read
      responses:
        "200":
          description: The caller's own plans first.
          content: { application/json: { schema: { $ref: "#/components/schemas/OverlapList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/steps:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: listSteps
      tags: [Steps and watching]
      summary: List the plan's steps, in the document's order
      x-scope: plans:read
      responses:
        "200":
          description: Up to 500 steps.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanStepList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/steps/{step}:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - { name: step, in: path, required: true, description: "Its id, or `next` for the first that is to do.", schema: { type: string, maxLength: 20 } }
    patch:
      operationId: updateStep
      tags: [Steps and watching]
      summary: Set a step's status, without making a revision
      description: It needs `plans:read` too. Taking a step that is taken, done or skipped is a 409.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/StepChange" } } }
      responses:
        "200":
          description: The step.
          content: { application/json: { schema: { $ref: "#/components/schemas/PlanStepAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/webhooks:
    get:
      operationId: listWebhooks
      tags: [Steps and watching]
      summary: List the webhooks, each with its last deliveries
      x-scope: manage
      responses:
        "200":
          description: The webhooks.
          content: { application/json: { schema: { $ref: "#/components/schemas/WebhookList" } } }
        default: { $ref: "#/components/responses/Failure" }
    post:
      operationId: createWebhook
      tags: [Steps and watching]
      summary: Have an address told of what happens to the account's own plans
      x-scope: manage
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/WebhookRequest" } } }
      responses:
        "201":
          description: The webhook, and the one showing of its secret.
          content: { application/json: { schema: { $ref: "#/components/schemas/NewWebhook" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/webhooks/{webhook}:
    delete:
      operationId: deleteWebhook
      tags: [Steps and watching]
      summary: Delete a webhook
      x-scope: manage
      parameters:
        - { name: webhook, in: path, required: true, schema: { type: string, format: uuid } }
      responses:
        "200": { $ref: "#/components/responses/Gone" }
        default: { $ref: "#/components/responses/Failure" }

  /api/plans/{id}/turns:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    post:
      operationId: startTurn
      tags: [Turns]
      summary: Send the model a message
      description: It needs `plans:read` too. It is a 409 while a turn runs, or if no model is configured.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        required: true
        content: { application/json: { schema: { $ref: "#/components/schemas/TurnRequest" } } }
      responses:
        "202":
          description: The turn is queued.
          content: { application/json: { schema: { $ref: "#/components/schemas/TurnAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
    get:
      operationId: listTurns
      tags: [Turns]
      summary: List turns, newest first
      x-scope: plans:read
      parameters:
        - $ref: "#/components/parameters/Cursor"
      responses:
        "200":
          description: Up to 20 turns.
          content: { application/json: { schema: { $ref: "#/components/schemas/TurnList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/review-turn:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    post:
      operationId: startReviewTurn
      tags: [Turns]
      summary: Have the model hold each cited sentence against its lines
      description: It is a turn with a set message. It needs `plans:read` too, and is a 409 while a turn runs, or if no model is configured.
      x-scope: plans:write
      parameters:
        - $ref: "#/components/parameters/IdempotencyKey"
      requestBody:
        content: { application/json: { schema: { $ref: "#/components/schemas/EmptyRequest" } } }
      responses:
        "202":
          description: The turn is queued.
          content: { application/json: { schema: { $ref: "#/components/schemas/TurnAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/turns/{turn}:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - $ref: "#/components/parameters/TurnID"
    get:
      operationId: getTurn
      tags: [Turns]
      summary: Get a turn
      x-scope: plans:read
      responses:
        "200":
          description: The turn.
          content: { application/json: { schema: { $ref: "#/components/schemas/TurnAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/turns/{turn}/cancel:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - $ref: "#/components/parameters/TurnID"
    post:
      operationId: cancelTurn
      tags: [Turns]
      summary: Cancel a turn, unless it has ended
      x-scope: plans:write
      responses:
        "200":
          description: The turn.
          content: { application/json: { schema: { $ref: "#/components/schemas/TurnAnswer" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/events:
    parameters:
      - $ref: "#/components/parameters/PlanID"
    get:
      operationId: streamEvents
      tags: [Turns]
      summary: Stream the plan's events
      x-scope: plans:read
      parameters:
        - { name: Last-Event-ID, in: header, schema: { type: integer, format: int64, minimum: 0 } }
        - { name: after, in: query, description: The same as Last-Event-ID., schema: { type: integer, format: int64, minimum: 0 } }
      responses:
        "200":
          description: Server-sent events, whose data is an `EventData`.
          content: { text/event-stream: { schema: { type: string } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/me/usage:
    get:
      operationId: getUsage
      tags: [Account]
      summary: List the account's model tokens by UTC day
      x-scope: manage
      responses:
        "200":
          description: The usage.
          content: { application/json: { schema: { $ref: "#/components/schemas/AccountUsage" } } }
        default: { $ref: "#/components/responses/Failure" }

  /api/tools:
    get:
      operationId: listTools
      tags: [Tools]
      summary: List the tools that the credential may call, ready to hand to a model
      x-scope: plans:read
      responses:
        "200":
          description: The tools.
          content: { application/json: { schema: { $ref: "#/components/schemas/ToolList" } } }
        default: { $ref: "#/components/responses/Failure" }
  /api/plans/{id}/tools/{name}:
    parameters:
      - $ref: "#/components/parameters/PlanID"
      - { name: name, in: path, required: true, schema: { type: string } }
    post:
      operationId: callTool
      tags: [Tools]
      summary: Call a tool on a plan, on behalf of a model
      description: A refusal is a result too, and has status 200. Tools that write need `plans:write`.
      x-scope: plans:read
      requestBody:
        description: The arguments, as the tool's `inputSchema` describes them.
        content: { application/json: { schema: { $ref: "#/components/schemas/ToolArguments" } } }
      responses:
        "200":
          description: The tool's result.
          content: { application/json: { schema: { $ref: "#/components/schemas/ToolResult" } } }
        default: { $ref: "#/components/responses/Failure" }

components:
  securitySchemes:
    bearer: { type: http, scheme: bearer, description: "An API key, or a JWT of the configured OIDC issuer." }
    session: { type: apiKey, in: cookie, name: __Host-groundplan_session, description: "A signed-in browser, on this site only. Without HTTPS the name has no prefix." }

  parameters:
    PlanID: { name: id, in: path, required: true, schema: { type: string, format: uuid } }
    RevisionNumber: { name: number, in: path, required: true, schema: { type: integer, minimum: 1, maximum: 1000000000 } }
    TurnID: { name: turn, in: path, required: true, schema: { type: string, format: uuid } }
    Ticket: { name: ticket, in: query, schema: { type: string } }
    Cursor:
      name: cursor
      in: query
      description: From the previous answer.
      allowEmptyValue: true
      schema: { type: string, maxLength: 8192 }
    IdempotencyKey:
      name: Idempotency-Key
      in: header
      description: A repeat with the same key and body gets the first request's outcome; with another body, a 409.
      schema: { type: string, maxLength: 255, pattern: "^[ -~]*$" }

  responses:
    Failure:
      description: The request failed. With 429, 503 and GitHub's `rate-limited`, `Retry-After` gives the seconds to wait.
      content: { application/json: { schema: { $ref: "#/components/schemas/Error" } } }
    Onward:
      description: The browser goes on to `Location`.
    Healthy:
      description: All is well.
      content: { application/json: { schema: { $ref: "#/components/schemas/Health" } } }
    Gone:
      description: It is deleted.
      content: { application/json: { schema: { $ref: "#/components/schemas/Deletion" } } }
    ConnectionState:
      description: The connection.
      content: { application/json: { schema: { $ref: "#/components/schemas/Connection" } } }
    OnePlan:
      description: The plan.
      content: { application/json: { schema: { $ref: "#/components/schemas/PlanAnswer" } } }

  schemas:
    Error:
      type: object
      required: [error, message]
      properties:
        error: { $ref: "#/components/schemas/ErrorCode" }
        message: { type: string }
        field: { type: string, description: The input at fault. }
        revision: { type: integer, description: "The plan's current one, when a write was stale." }
        reason: { $ref: "#/components/schemas/Reason" }
        detail: { $ref: "#/components/schemas/Policy" }
    ErrorCode:
      type: string
      description: "`github-unavailable` comes with a `reason`, and with status 409 or 502."
      enum: [invalid-request, invalid-token, forbidden, not-found, conflict, request-too-large, rate-limited, unavailable, github-unavailable, internal]
    Reason:
      type: string
      enum: [invalid-arguments, not-connected, access-denied, repository-unavailable, empty-repository, not-found, binary, too-large, lfs-pointer, symlink, submodule, secret-path, rate-limited, failed, store-unavailable, preparing, conflict, unsupported, parser-failed, parser-timed-out]
    Policy:
      type: string
      enum: [sso-required, ip-allow-list, oauth-restricted, blocked]
    Health:
      type: object
      required: [status]
      properties:
        status: { type: string }
    Deletion:
      type: object
      required: [deleted]
      properties:
        deleted: { type: boolean }

    Scope:
      type: string
      description: "`manage` takes in `plans:share`."
      enum: ["plans:read", "plans:write", "plans:share", manage]
    Account:
      type: object
      required: [id, name, createdAt]
      properties:
        id: { type: string, format: uuid }
        name: { type: string }
        createdAt: { type: string, format: date-time }
    Me:
      type: object
      description: "`connection` is shown to a credential with `manage`."
      required: [account, scopes]
      properties:
        account: { $ref: "#/components/schemas/Account" }
        scopes: { type: array, items: { $ref: "#/components/schemas/Scope" } }
        connection: { allOf: [{ $ref: "#/components/schemas/Connection" }], x-go-type-skip-optional-pointer: false }
    KeyRequest:
      type: object
      additionalProperties: false
      required: [name, scopes]
      properties:
        name: { type: string, minLength: 1, maxLength: 200 }
        scopes: { type: array, minItems: 1, maxItems: 20, items: { $ref: "#/components/schemas/Scope" } }
        expiresAt: { type: string, format: date-time, x-go-type-skip-optional-pointer: false }
    Key:
      type: object
      required: [id, name, hint, scopes, createdAt]
      properties:
        id: { type: string, format: uuid }
        name: { type: string }
        hint: { type: string, description: Its last four characters. }
        scopes: { type: array, items: { $ref: "#/components/schemas/Scope" } }
        createdAt: { type: string, format: date-time }
        expiresAt: { type: string, format: date-time }
        lastUsedAt: { type: string, format: date-time, description: To the minute. }
    NewKey:
      type: object
      required: [key, secret]
      properties:
        key: { $ref: "#/components/schemas/Key" }
        secret: { type: string, description: What to send as the bearer token. }
    KeyList:
      type: object
      required: [keys]
      properties:
        keys: { type: array, items: { $ref: "#/components/schemas/Key" } }
    GrantList:
      type: object
      required: [grants]
      properties:
        grants: { type: array, items: { $ref: "#/components/schemas/Grant" } }
    Grant:
      type: object
      required: [id, clientId, clientName, scopes, createdAt]
      properties:
        id: { type: string, format: uuid }
        clientId: { type: string }
        clientName: { type: string }
        scopes: { type: array, items: { $ref: "#/components/schemas/Scope" } }
        plans: { type: array, items: { type: string, format: uuid }, description: Absent for all plans. }
        ownPlansOnly: { type: boolean, description: "Set for a grant from before plans could be shared, which reaches none of other people's." }
        refreshGraceSeconds: { type: integer, description: How long a used refresh token goes on working. Absent if a second use revokes the grant. }
        createdAt: { type: string, format: date-time }
        lastUsedAt: { type: string, format: date-time }
    Export:
      type: object
      required: [account, identity, connection, keys, sessions, plans]
      properties:
        account: { $ref: "#/components/schemas/Account" }
        identity: { $ref: "#/components/schemas/Identity" }
        connection: { $ref: "#/components/schemas/Connection" }
        keys: { type: array, items: { $ref: "#/components/schemas/Key" } }
        sessions: { type: array, items: { $ref: "#/components/schemas/Session" } }
        usage: { $ref: "#/components/schemas/AccountUsage" }
        grants: { type: array, items: { $ref: "#/components/schemas/Grant" } }
        plans: { type: array, items: { $ref: "#/components/schemas/ExportedPlan" } }
        webhooks: { type: array, items: { $ref: "#/components/schemas/Webhook" } }
        contributions: { type: array, items: { $ref: "#/components/schemas/Contribution" } }
        notifications: { type: array, items: { $ref: "#/components/schemas/Notification" } }
    Contribution:
      type: object
      description: What the account has left on another's plan. Its comments have quotes only while it can open that plan.
      required: [planId, comments, reviews]
      properties:
        planId: { type: string, format: uuid }
        comments: { type: array, items: { $ref: "#/components/schemas/Comment" } }
        reviews: { type: array, items: { $ref: "#/components/schemas/PlanReview" } }
    Identity:
      type: object
      properties:
        issuer: { type: string }
        subject: { type: string }
    Session:
      type: object
      required: [createdAt, expiresAt]
      properties:
        createdAt: { type: string, format: date-time }
        expiresAt: { type: string, format: date-time }
    ExportedPlan:
      type: object
      required: [plan, revisions, served, reads]
      properties:
        plan: { $ref: "#/components/schemas/PlanSummary" }
        revisions: { type: array, items: { $ref: "#/components/schemas/Revision" } }
        served: { type: array, items: { $ref: "#/components/schemas/ServedPath" } }
        turns: { type: array, items: { $ref: "#/components/schemas/Turn" } }
        steps: { type: array, items: { $ref: "#/components/schemas/PlanStep" }, description: Without their paths. }
        sharing: { $ref: "#/components/schemas/Sharing" }
        threads: { type: array, items: { $ref: "#/components/schemas/Thread" } }
        reviews: { type: array, items: { $ref: "#/components/schemas/PlanReview" } }
        reads: { type: array, items: { $ref: "#/components/schemas/Read" } }
    ServedPath:
      type: object
      required: [path, lines]
      properties:
        path: { type: string }
        lines: { type: array, items: { $ref: "#/components/schemas/LineRange" } }
    Revision:
      type: object
      description: A list leaves `document` out.
      required: [number, author, createdAt]
      properties:
        number: { type: integer }
        author: { $ref: "#/components/schemas/Actor" }
        createdAt: { type: string, format: date-time }
        document: { $ref: "#/components/schemas/PlanDocument" }

    ConnectLinkRequest:
      type: object
      additionalProperties: false
      properties:
        returnTo: { type: string, maxLength: 4000 }
    ConnectLink:
      type: object
      required: [url]
      properties:
        url: { type: string }
    RedeemRequest:
      type: object
      additionalProperties: false
      required: [code]
      properties:
        code: { type: string, maxLength: 200 }
    TokenRequest:
      type: object
      additionalProperties: false
      required: [token]
      properties:
        token: { type: string, minLength: 1, maxLength: 2000 }
    Connection:
      type: object
      required: [connected]
      properties:
        connected: { type: boolean }
        login: { type: string }
        kind: { $ref: "#/components/schemas/ConnectionKind" }
        needsReconnect: { type: boolean, description: GitHub has refused the credential for good. }
    ConnectionKind:
      type: string
      enum: [token, oauth-app, github-app]
    RepositoryList:
      type: object
      required: [repositories, truncated]
      properties:
        repositories: { type: array, items: { $ref: "#/components/schemas/ListedRepository" } }
        truncated: { type: boolean }
        cursor: { type: string }
        detail: { $ref: "#/components/schemas/Policy" }
        host: { type: string, description: The host of the GitHub that the service reads from. }
        grantUrl: { type: string, description: Where a person grants more repositories. }
    ListedRepository:
      type: object
      required: [owner, name, private]
      properties:
        owner: { type: string }
        name: { type: string }
        private: { type: boolean }
    RepositoryName:
      type: object
      additionalProperties: false
      required: [owner, name]
      properties:
        owner: { type: string, maxLength: 200 }
        name: { type: string, maxLength: 200 }

    StartRequest:
      type: object
      additionalProperties: false
      required: [name, repository]
      properties:
        name: { type: string, minLength: 1, maxLength: 200 }
        repository: { $ref: "#/components/schemas/RepositoryName" }
        base: { $ref: "#/components/schemas/BaseRequest" }
    BaseRequest:
      type: object
      description: A branch or a pull request. With neither, it is the default branch.
      additionalProperties: false
      properties:
        branch: { type: string, maxLength: 2000, description: "Its name, or the address of a branch or a pull request." }
        pull: { type: integer, minimum: 1, maximum: 1000000000, description: The plan starts at its head. }
    SuccessorRequest:
      type: object
      additionalProperties: false
      properties:
        base: { $ref: "#/components/schemas/BaseRequest" }
    PlanBase:
      type: object
      description: What the plan follows. It is absent for the default branch.
      properties:
        branch: { type: string, description: Absent for a pull request from a fork. }
        pull: { type: integer }
        ended: { $ref: "#/components/schemas/BaseEnding" }
    BaseEnding:
      type: object
      description: Set if the base had ended at the last comparison. Drift and a successor then follow `wentTo`.
      required: [how, wentTo, message]
      properties:
        how: { type: string, enum: [merged, deleted, closed, renamed] }
        wentTo: { type: string, description: A branch. }
        message: { type: string }
    BaseList:
      type: object
      required: [defaultBranch, branches, pulls]
      properties:
        defaultBranch: { type: string }
        branches: { type: array, items: { type: string } }
        pulls: { type: array, items: { $ref: "#/components/schemas/OpenPull" } }
    OpenPull:
      type: object
      required: [number, branch]
      properties:
        number: { type: integer }
        branch: { type: string, description: "For one from a fork, `OWNER:BRANCH`." }
    HandoverRequest:
      type: object
      additionalProperties: false
      required: [login]
      properties:
        login: { type: string, maxLength: 300, description: The new owner on GitHub. }
    Handover:
      type: object
      required: [owner, planIds]
      properties:
        owner: { $ref: "#/components/schemas/Member" }
        planIds: { type: array, items: { type: string, format: uuid } }
    RenameRequest:
      type: object
      additionalProperties: false
      properties:
        name: { type: string, minLength: 1, maxLength: 200 }
        archived: { type: boolean, x-go-type-skip-optional-pointer: false }
    PlanAnswer:
      type: object
      required: [plan]
      properties:
        plan: { $ref: "#/components/schemas/Plan" }
        overlaps: { type: array, description: Only in the answer to a save that has some., items: { $ref: "#/components/schemas/Overlap" } }
        overlapsTruncated: { type: boolean, description: Not all open plans were compared. }
    PlanList:
      type: object
      required: [plans]
      properties:
        plans: { type: array, items: { $ref: "#/components/schemas/PlanSummary" } }
        cursor: { type: string }
        truncated: { type: boolean, description: "Some shared plans are left out, since they are on too many repositories that are not the caller's." }
    PlanSummary:
      type: object
      required: [id, name, repository, revision, createdAt, updatedAt]
      properties:
        id: { type: string, format: uuid }
        name: { type: string }
        repository: { $ref: "#/components/schemas/PinnedRepository" }
        base: { $ref: "#/components/schemas/PlanBase" }
        revision: { type: integer }
        predecessorId: { type: string, format: uuid, x-go-type-skip-optional-pointer: false }
        port: { type: boolean, description: "It was carried to or from a lasting branch, as a backport is. Its predecessor goes on, and does not list it as a successor." }
        owner: { $ref: "#/components/schemas/Member" }
        role: { $ref: "#/components/schemas/Role" }
        status: { $ref: "#/components/schemas/PlanStatus" }
        approval: { $ref: "#/components/schemas/Approval" }
        approvedRevision: { type: integer, description: "The last revision that was approved, even if that approval has ended." }
        progress: { $ref: "#/components/schemas/StepProgress" }
        freshness: { $ref: "#/components/schemas/Freshness" }
        createdAt: { type: string, format: date-time }
        updatedAt: { type: string, format: date-time }
    Plan:
      allOf:
        - $ref: "#/components/schemas/PlanSummary"
        - type: object
          required: [document, citations, unknownNames, diagnostics, changes, omissions, successorIds]
          properties:
            successorIds: { type: array, items: { type: string, format: uuid } }
            document: { $ref: "#/components/schemas/PlanDocument" }
            citations: { type: array, items: { $ref: "#/components/schemas/Citation" } }
            unknownNames: { type: array, items: { $ref: "#/components/schemas/UnknownName" } }
            diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
            changes: { type: array, items: { $ref: "#/components/schemas/PlannedChange" } }
            omissions: { type: array, description: The surest first., items: { $ref: "#/components/schemas/Omission" } }
            omissionsTruncated: { type: boolean, description: "There may be more certain ones. A `cut-short` diagnostic says of what." }
            withoutHistory: { type: boolean, description: The check did not have the commit's history. }
            contentWithheld: { type: boolean, description: "Set when the document, citations, unknown names, diagnostics, changes and omissions are left empty, because the credential lacks `plans:read`." }
            plainText:
              type: string
              description: Set when the body or an assumption is past a limit of Markdown. It says which, and why.
    PinnedRepository:
      type: object
      description: As GitHub spelled it when the plan was started.
      required: [owner, name, branch, commit]
      properties:
        owner: { type: string }
        name: { type: string }
        branch: { type: string }
        commit: { type: string }
    PlanDocument:
      type: object
      required: [body, assumptions]
      properties:
        body: { type: string, description: Markdown. }
        assumptions: { type: array, items: { $ref: "#/components/schemas/Assumption" } }
    Assumption:
      type: object
      required: [text, confirmed]
      properties:
        text: { type: string }
        confirmed: { type: boolean }
        confirmedBy: { $ref: "#/components/schemas/ActorKind" }
        confirmedByLogin: { type: string, description: "That person, or the one for whom that model or client acted." }
    Citation:
      type: object
      required: [path, state]
      properties:
        path: { type: string, description: The file or folder that it was resolved to. It is empty where a commit is cited. }
        startLine: { type: integer }
        endLine: { type: integer }
        written: { type: string, description: "The name that the plan used, if that is not the path." }
        commit: { type: string, description: Set where a commit is cited. }
        symbol: { type: string, description: The name that the plan ties to this place. }
        intent: { $ref: "#/components/schemas/CitationIntent" }
        state: { $ref: "#/components/schemas/CitationState" }
        checked:
          type: array
          description: What was held against the commit.
          items: { $ref: "#/components/schemas/CitationAspect" }
        problem: { type: string, description: "What is wrong or could not be settled, with the correction if one is known." }
        rule: { type: string, description: The rule that raised the problem. }
        ignored: { type: boolean, description: Set where a comment in the plan silences that rule. There is then no `problem`. }
        found: { $ref: "#/components/schemas/Place" }
        line: { type: integer, description: Its line in the plan's body. One that is only in an assumption has none. }
        totalLines: { type: integer, description: With `out-of-range`. }
        folder: { type: boolean }
        glob: { type: boolean, description: Set where the path is a pattern. }
        suggestions: { type: array, items: { type: string } }
    Diagnostic:
      type: object
      description: What one rule says of one line.
      required: [rule, severity, line, message]
      properties:
        rule: { type: string }
        severity: { $ref: "#/components/schemas/Severity" }
        line: { type: integer, description: "Its line in the plan's body, or 0." }
        assumption: { type: integer, description: "The assumption that it is about, counted from 1." }
        message: { type: string }
    PlannedChange:
      type: object
      description: One thing that the plan will do, to a path or to a definition.
      required: [kind, firm, line]
      properties:
        kind: { $ref: "#/components/schemas/ChangeKind" }
        path: { type: string, description: A definition has none if the plan does not say where it goes. }
        to: { type: string, description: The new path or name. }
        symbol: { type: string }
        step: { type: string, description: The id of its step. }
        firm: { type: boolean, description: The plan asks for it outright. Only such a change can fail a pull request. }
        line: { type: integer }
    Omission:
      type: object
      description: A file of the commit that the plan does not name, and may have to change.
      required: [path, certain, reason]
      properties:
        path: { type: string }
        line: { type: integer, description: Of that file. }
        symbol: { type: string, description: The definition that it depends on. }
        certain: { type: boolean, description: The plan breaks a use that is there. Any other file only tends to change in such work. }
        reason: { type: string }
        planLine: { type: integer, description: The line of the plan that gives rise to it. }
    OverlapList:
      type: object
      required: [overlaps]
      properties:
        overlaps: { type: array, items: { $ref: "#/components/schemas/Overlap" } }
        truncated: { type: boolean, description: Not all open plans were compared. }
    Overlap:
      type: object
      description: Another open plan that changes the same definition, creates the same file, or takes away what this one changes, or the other way round.
      required: [planId, name, paths, reason]
      properties:
        planId: { type: string, format: uuid }
        name: { type: string }
        owner: { type: string, description: A login. }
        paths: { type: array, description: Up to 50., items: { type: string } }
        reason: { type: string, description: What the two plans do at the first path. }
    ChangeKind:
      type: string
      enum: [create, edit, delete, move, define, remove, rename, signature]
    Severity:
      type: string
      enum: [error, warning, note]
    CitationState:
      type: string
      description: "`verified` says that what `checked` lists is in the commit, and that its lines were served to the plan. It does not say that the sentence is true."
      enum: [verified, unread, missing, out-of-range, new, unchecked, mismatch, exists, ambiguous]
    CitationIntent:
      type: string
      enum: [evidence, edit, new, delete]
    CitationAspect:
      type: string
      enum: [path, lines, symbol, quote, commit]
    UnknownName:
      type: object
      description: An identifier that the commit has nowhere, and that the plan does not introduce. It is one to look over, not an error.
      required: [name]
      properties:
        name: { type: string }
        line: { type: integer, description: Its line in the plan's body. }
        suggestions: { type: array, items: { type: string } }
    PreviewRequest:
      type: object
      additionalProperties: false
      required: [body]
      properties:
        body: { type: string, maxLength: 200000 }
    Preview:
      type: object
      required: [citations, unknownNames, diagnostics, changes, omissions]
      properties:
        citations: { type: array, items: { $ref: "#/components/schemas/Citation" } }
        unknownNames: { type: array, items: { $ref: "#/components/schemas/UnknownName" } }
        diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
        changes: { type: array, items: { $ref: "#/components/schemas/PlannedChange" } }
        omissions: { type: array, description: The surest first., items: { $ref: "#/components/schemas/Omission" } }
        omissionsTruncated: { type: boolean, description: "There may be more certain ones. A `cut-short` diagnostic says of what." }
        withoutHistory: { type: boolean, description: The check did not have the commit's history. }
    DocumentRequest:
      type: object
      additionalProperties: false
      required: [body, assumptions, baseRevision]
      properties:
        body: { type: string, maxLength: 200000 }
        assumptions: { type: array, maxItems: 200, items: { $ref: "#/components/schemas/AssumptionInput" } }
        baseRevision: { type: integer, minimum: 0, maximum: 1000000000 }
    AssumptionInput:
      type: object
      additionalProperties: false
      required: [text]
      properties:
        text: { type: string, maxLength: 2000 }
        confirmed:
          type: boolean
          description: If absent, an assumption with the same text keeps its confirmation.
          x-go-type-skip-optional-pointer: false
        confirmedBy: { type: string, description: Ignored; the server sets it. }
        confirmedByLogin: { type: string, description: Ignored too. }
    RestoreRequest:
      type: object
      additionalProperties: false
      properties:
        baseRevision: { type: integer, minimum: 0, maximum: 1000000000, x-go-type-skip-optional-pointer: false }
    EmptyRequest:
      type: object
      additionalProperties: false
    RevisionList:
      type: object
      required: [revisions]
      properties:
        revisions: { type: array, items: { $ref: "#/components/schemas/Revision" } }
        cursor: { type: string }
    RevisionAnswer:
      type: object
      required: [revision]
      properties:
        revision: { $ref: "#/components/schemas/Revision" }
    RevisionDiff:
      type: object
      required: [base, revision, body, assumptions]
      properties:
        base: { type: integer }
        revision: { type: integer }
        body: { type: string }
        assumptions: { type: string }
    Coverage:
      type: object
      required: [base, head, passes, touched, untouched, unplanned]
      properties:
        passes: { type: boolean, description: No finding is an error. }
        base: { type: string }
        head: { type: string }
        touched: { type: array, items: { type: string } }
        untouched: { type: array, items: { type: string } }
        unplanned: { type: array, items: { type: string } }
        merged: { type: array, items: { type: string }, description: Planned paths whose work the base has already. }
        remaining: { type: array, items: { type: string }, description: Planned paths that are not asked of this change. }
        unchecked: { type: array, items: { type: string }, description: Planned paths that a limit kept from being examined. }
        groups: { type: array, items: { $ref: "#/components/schemas/UnplannedGroup" } }
        definitions: { type: array, items: { $ref: "#/components/schemas/DefinitionCoverage" } }
        contradicted: { type: array, items: { type: string }, description: "Paths that were to be deleted and remain, or to be changed and are deleted." }
        accompanying: { type: array, items: { type: string }, description: Tests and lock files that go with a planned file. }
        places: { type: array, items: { $ref: "#/components/schemas/PlaceCoverage" } }
        steps: { type: array, items: { $ref: "#/components/schemas/StepCoverage" } }
        findings: { type: array, items: { $ref: "#/components/schemas/Finding" } }
        compared: { type: string, description: What `base` and `head` are. }
        warning: { type: string, description: Set if the comparison may take in other people's commits. }
        revision: { type: integer }
        approval: { $ref: "#/components/schemas/Approval" }
    UnplannedGroup:
      type: object
      description: Unplanned files of one kind. Deletions come first.
      required: [kind, paths]
      properties:
        kind: { type: string, enum: [deleted, moved, added, edited, tests, documents, generated] }
        folder: { type: string }
        paths: { type: array, items: { type: string } }
    DefinitionCoverage:
      type: object
      required: [kind, symbol, state]
      properties:
        kind: { $ref: "#/components/schemas/ChangeKind" }
        symbol: { type: string }
        path: { type: string }
        state: { type: string, enum: [covered, elsewhere, absent, contradicted, merged, remaining, unchecked] }
    PlaceCoverage:
      type: object
      description: Lines or a definition that the plan meant to change.
      required: [path, state]
      properties:
        path: { type: string }
        startLine: { type: integer }
        endLine: { type: integer }
        symbol: { type: string }
        state: { type: string, enum: [changed, unchanged, unchecked] }
    StepCoverage:
      type: object
      required: [id, title, status, state]
      properties:
        id: { type: string }
        title: { type: string }
        status: { $ref: "#/components/schemas/StepStatus" }
        state: { type: string, enum: [covered, partial, absent, unchecked, merged, remaining], description: A step that names no file to change is `unchecked`. }
        reason: { type: string, description: Why it is skipped. }
    Finding:
      type: object
      required: [kind, message]
      properties:
        kind:
          type: string
          enum: [absent, contradicted, unplanned, place-unchanged, done-but-absent, skipped, nothing-planned, test-absent, document-absent,
            elsewhere, unconfirmed, nothing-asked, promise-dropped, tentative]
        severity: { $ref: "#/components/schemas/Severity" }
        symbol: { type: string }
        line: { type: integer, description: Where the plan promises it. }
        path: { type: string }
        step: { type: string }
        message: { type: string }
    StepStatus:
      type: string
      enum: [todo, doing, done, blocked, skipped]
    PlanStep:
      type: object
      required: [id, title, status, paths]
      properties:
        id: { type: string, description: "It stays while the step is reworded, moved or carried to a successor." }
        title: { type: string }
        status: { $ref: "#/components/schemas/StepStatus" }
        paths: { type: array, items: { type: string }, description: Those that it is to change. }
        line: { type: integer }
        by: { $ref: "#/components/schemas/Author" }
        note: { type: string }
        commit: { type: string }
        merged: { type: boolean, description: Its work has been seen on the plan's base. }
        inCommit: { type: boolean, description: "The plan's own commit has that work, as a successor's may." }
        changedAt: { type: string, format: date-time }
    PlanStepList:
      type: object
      required: [steps]
      properties:
        steps: { type: array, items: { $ref: "#/components/schemas/PlanStep" } }
    PlanStepAnswer:
      type: object
      required: [step]
      properties:
        step: { $ref: "#/components/schemas/PlanStep" }
    StepChange:
      type: object
      additionalProperties: false
      required: [status]
      properties:
        status: { $ref: "#/components/schemas/StepStatus" }
        note: { type: string, maxLength: 2000, x-go-type-skip-optional-pointer: false }
        commit: { type: string, maxLength: 300, description: Its id or its address., x-go-type-skip-optional-pointer: false }
    StepProgress:
      type: object
      required: [total, closed]
      properties:
        total: { type: integer }
        closed: { type: integer, description: Done or skipped. }
    Freshness:
      type: object
      description: What had become of the plan's citations when they were last held against its base.
      required: [head, checkedAt, moved, edited, deleted, own]
      properties:
        head: { type: string }
        checkedAt: { type: string, format: date-time }
        moved: { type: integer }
        edited: { type: integer, description: "With the files that the plan would create, and that somebody else has." }
        deleted: { type: integer }
        own: { type: integer, description: Changed as the plan said they would be. They are not counted as edited or deleted. }
    WebhookEvent:
      type: string
      enum: [turn.ended, comment.created, review.requested, review.submitted, plan.status-changed, plan.stale]
    WebhookFormat:
      type: string
      enum: [json, slack]
    WebhookRequest:
      type: object
      additionalProperties: false
      required: [url]
      properties:
        url: { type: string, maxLength: 2000 }
        events: { type: array, maxItems: 20, items: { $ref: "#/components/schemas/WebhookEvent" }, description: "Without any, all are sent." }
        shared: { type: boolean, description: Also tell it of the plans that others share with the account. }
        format: { $ref: "#/components/schemas/WebhookFormat" }
    Webhook:
      type: object
      required: [id, url, events, format, deliveries, createdAt]
      properties:
        id: { type: string, format: uuid }
        url: { type: string, description: "Without its query, or for Slack its path, since those are credentials." }
        events: { type: array, items: { $ref: "#/components/schemas/WebhookEvent" } }
        format: { $ref: "#/components/schemas/WebhookFormat" }
        shared: { type: boolean, description: It is also told of the plans that others share with the account. }
        disabled: { type: boolean, description: "The receiver answered 410, so nothing more is sent. Add the webhook again to go on." }
        deliveries: { type: array, items: { $ref: "#/components/schemas/Delivery" }, description: "The last ten, newest first." }
        createdAt: { type: string, format: date-time }
    NewWebhook:
      type: object
      required: [webhook, secret]
      properties:
        webhook: { $ref: "#/components/schemas/Webhook" }
        secret: { type: string, description: "What each delivery is signed with, as Standard Webhooks has it." }
    WebhookList:
      type: object
      required: [webhooks]
      properties:
        webhooks: { type: array, items: { $ref: "#/components/schemas/Webhook" } }
    Delivery:
      type: object
      required: [id, event, planId, state, attempts, createdAt]
      properties:
        id: { type: string, format: uuid, description: Sent as `webhook-id`. }
        event: { $ref: "#/components/schemas/WebhookEvent" }
        planId: { type: string, format: uuid }
        state: { type: string, enum: [pending, delivered, failed] }
        attempts: { type: integer }
        status: { type: integer, description: Of the last answer. Absent if there was none. }
        nextAttemptAt: { type: string, format: date-time }
        createdAt: { type: string, format: date-time }
    ActorKind:
      type: string
      enum: [person, model, client]
    Actor:
      type: object
      required: [kind, name]
      properties:
        kind: { $ref: "#/components/schemas/ActorKind" }
        name: { type: string }
        login: { type: string, description: The person for whom it acted. It is `ghost` once their account is deleted. }
    LineRange:
      type: object
      required: [startLine, endLine]
      properties:
        startLine: { type: integer }
        endLine: { type: integer }
    ReadList:
      type: object
      required: [reads]
      properties:
        reads: { type: array, items: { $ref: "#/components/schemas/Read" } }
        cursor: { type: string }
    Read:
      type: object
      required: [actor, tool, status, path, createdAt]
      properties:
        actor: { $ref: "#/components/schemas/Actor" }
        tool: { type: string }
        status: { type: string, description: That of the tool's result. }
        reason: { $ref: "#/components/schemas/Reason" }
        query: { type: string, description: "The start of what a model, a client or a key searched for." }
        path: { type: string }
        commit: { type: string }
        blob: { type: string }
        startLine: { type: integer, description: The first of `lines`. }
        endLine: { type: integer, description: The last of `lines`. }
        lines: { type: array, items: { $ref: "#/components/schemas/LineRange" } }
        createdAt: { type: string, format: date-time }

    Member:
      type: object
      required: [login]
      properties:
        login: { type: string, description: "On GitHub. For an account that has not connected GitHub, its name." }
    Role:
      type: string
      description: Viewers read, commenters also comment and review, and editors also save and run turns. Only the owner shares or deletes. Steps are for editors, and for anyone who can push.
      enum: [viewer, commenter, editor, owner]
    Audience:
      type: string
      description: "`writers` can push to the repository. `readers` can read it, and are never editors."
      enum: [private, writers, readers]
    PlanStatus:
      type: string
      enum: [draft, in-review, changes-requested, approved, in-progress, done, archived]
    Approval:
      type: string
      description: Whose approval the plan's present text has. `self` is that of an owner who works alone.
      enum: [none, self, colleague]
    Sharing:
      type: object
      required: [audience, role, people]
      properties:
        audience: { $ref: "#/components/schemas/Audience" }
        role: { $ref: "#/components/schemas/Role" }
        people: { type: array, items: { $ref: "#/components/schemas/NamedPerson" } }
        public: { type: boolean, description: Set when the audience is anyone who can sign in and has the link. }
        warnings: { $ref: "#/components/schemas/OutsiderWarnings" }
    OutsiderWarnings:
      type: array
      description: A sentence for each person who was just asked or mentioned, and is known not to be able to open the plan.
      items: { type: string }
    NamedPerson:
      type: object
      additionalProperties: false
      required: [login, role]
      properties:
        login: { type: string, maxLength: 300 }
        role: { $ref: "#/components/schemas/Role" }
        reviewRequested: { type: boolean, description: They have been asked for a review and have not given it. A request's is ignored. }
    SharingRequest:
      type: object
      additionalProperties: false
      required: [audience]
      properties:
        audience: { $ref: "#/components/schemas/Audience" }
        role: { allOf: [{ $ref: "#/components/schemas/Role" }], description: The audience's. The default is `viewer`. }
        people: { type: array, maxItems: 100, items: { $ref: "#/components/schemas/NamedPerson" } }
        public: { type: boolean, description: Ignored; the server sets it. }
    ReviewersRequest:
      type: object
      additionalProperties: false
      required: [logins]
      properties:
        logins: { type: array, minItems: 1, maxItems: 100, items: { type: string, maxLength: 300 } }
    Author:
      type: object
      required: [login, kind]
      properties:
        login: { type: string, description: "The person who wrote it, or for whom a model or client did." }
        kind: { $ref: "#/components/schemas/ActorKind" }
        name: { type: string, description: Of a model or client. }
    Comment:
      type: object
      required: [id, threadId, author, body, createdAt]
      properties:
        id: { type: string, format: uuid }
        threadId: { type: string, format: uuid }
        author: { $ref: "#/components/schemas/Author" }
        body: { type: string, description: Markdown. }
        quote: { type: string, description: "Its thread's, in an export of what was left on another's plan." }
        createdAt: { type: string, format: date-time }
        editedAt: { type: string, format: date-time }
    Thread:
      type: object
      required: [id, outdated, resolved, comments]
      properties:
        id: { type: string, format: uuid, description: That of its first comment. }
        quote: { type: string, description: Absent for a thread on the whole plan. }
        line: { type: integer, description: Where its passage starts in the present body. }
        revision: { type: integer, description: The one on which it began. }
        outdated: { type: boolean, description: The plan no longer has its passage. }
        resolved: { type: boolean }
        comments: { type: array, items: { $ref: "#/components/schemas/Comment" } }
    ThreadList:
      type: object
      required: [threads]
      properties:
        threads: { type: array, items: { $ref: "#/components/schemas/Thread" } }
        cursor: { type: string }
    CommentRequest:
      type: object
      additionalProperties: false
      required: [body]
      properties:
        body: { type: string, description: "Markdown, of up to 10,000 characters." }
        quote: { type: string, maxLength: 5000, description: "Text of the present body or of an assumption, or a citation. If it occurs more than once, the first is meant." }
        before: { type: string, maxLength: 500, description: "The text just before the quote, to mean another occurrence than the first." }
        revision: { type: integer, minimum: 0, maximum: 1000000000, description: "The one that the quote is of, if that may no longer be the present one." }
        parentId: { type: string, format: uuid, description: A comment of the thread to reply in., x-go-type-skip-optional-pointer: false }
        resolve: { type: boolean }
    CommentChange:
      type: object
      additionalProperties: false
      properties:
        body: { type: string, x-go-type-skip-optional-pointer: false }
        resolved: { type: boolean, x-go-type-skip-optional-pointer: false }
    CommentAnswer:
      type: object
      description: "`thread` comes with a change. `comment` is absent if the id is that of a thread whose first comment was deleted."
      properties:
        comment: { $ref: "#/components/schemas/Comment" }
        thread: { $ref: "#/components/schemas/Thread" }
        warnings: { $ref: "#/components/schemas/OutsiderWarnings" }
    Verdict:
      type: string
      enum: [approve, request-changes]
    VerdictRequest:
      type: object
      additionalProperties: false
      required: [verdict, revision]
      properties:
        verdict: { $ref: "#/components/schemas/Verdict" }
        revision: { type: integer, minimum: 0, maximum: 1000000000 }
        body: { type: string, description: "Markdown, of up to 10,000 characters." }
    PlanReview:
      type: object
      required: [id, author, verdict, revision, weight, createdAt]
      properties:
        id: { type: string, format: uuid }
        author: { $ref: "#/components/schemas/Author" }
        verdict: { $ref: "#/components/schemas/Verdict" }
        revision: { type: integer }
        weight:
          type: string
          description: |
            `counts` is from a named person or one who can push, who is neither the owner nor the revision's author.
            `self` is the owner's, on a plan that is not shared. Any other is `advisory`, and changes no status.
          enum: [counts, self, advisory]
        dismissed: { type: boolean, description: This request for changes has been set aside. }
        body: { type: string }
        createdAt: { type: string, format: date-time }
    PlanReviewAnswer:
      type: object
      required: [review]
      properties:
        review: { $ref: "#/components/schemas/PlanReview" }
        warnings: { $ref: "#/components/schemas/OutsiderWarnings" }
    PlanReviewList:
      type: object
      required: [reviews]
      properties:
        reviews: { type: array, items: { $ref: "#/components/schemas/PlanReview" } }
        lastSeenRevision: { type: integer, description: "The latest earlier revision that the caller saw on the plan's page, unless they have hidden the changes since." }
        cursor: { type: string }
    Notification:
      type: object
      required: [id, kind, planId, planName, read, createdAt]
      properties:
        id: { type: string, format: uuid }
        kind: { type: string, enum: [review-requested, review, comment, reply, mention, turn-ended, stale, handed-over, revised, dismissed] }
        verdict: { $ref: "#/components/schemas/Verdict" }
        planId: { type: string, format: uuid }
        planName: { type: string }
        by: { type: string, description: The login of who caused it. }
        subjectId: { type: string, format: uuid, description: The thread or the turn that it is about., x-go-type-skip-optional-pointer: false }
        read: { type: boolean }
        createdAt: { type: string, format: date-time }
    Inbox:
      type: object
      required: [notifications, unread]
      properties:
        notifications: { type: array, items: { $ref: "#/components/schemas/Notification" } }
        unread: { type: integer, description: Over all pages. }
        cursor: { type: string }
        truncated: { type: boolean, description: "Some shared plans are left out, since they are on too many repositories that are not the caller's." }
    InboxReadRequest:
      type: object
      additionalProperties: false
      properties:
        ids: { type: array, maxItems: 1000, items: { type: string, format: uuid }, description: "Without it, all are marked." }
    InboxRead:
      type: object
      required: [read]
      properties:
        read: { type: boolean }

    TurnRequest:
      type: object
      additionalProperties: false
      required: [message]
      properties:
        message: { type: string, minLength: 1, maxLength: 100000 }
    TurnAnswer:
      type: object
      required: [turn]
      properties:
        turn: { $ref: "#/components/schemas/Turn" }
    TurnList:
      type: object
      required: [turns]
      properties:
        turns: { type: array, items: { $ref: "#/components/schemas/Turn" } }
        cursor: { type: string }
    Turn:
      type: object
      required: [id, status, message, steps, usage, afterEvent, createdAt]
      properties:
        id: { type: string, format: uuid }
        status: { type: string, enum: [queued, running, completed, failed, cancelled] }
        reason: { type: string, enum: [step-limit, time-limit, token-limit, daily-limit, context-too-long, output-too-long, model-refused, model-unavailable, model-rejected, interrupted, model-silent, access-lost] }
        startedBy: { $ref: "#/components/schemas/Member" }
        explanation: { type: string }
        contentWithheld: { type: boolean, description: "Set when the message and steps are left empty, because the credential lacks `plans:read`." }
        message: { type: string }
        steps: { type: array, items: { $ref: "#/components/schemas/Step" } }
        usage: { $ref: "#/components/schemas/TokenUsage" }
        afterEvent: { type: integer, format: int64 }
        createdAt: { type: string, format: date-time }
        endedAt: { type: string, format: date-time }
    Step:
      type: object
      properties:
        text: { type: string }
        calls: { type: array, items: { $ref: "#/components/schemas/ToolCall" } }
    ToolCall:
      type: object
      required: [call, tool]
      properties:
        call: { type: string }
        tool: { type: string }
        arguments: { type: string }
        status: { type: string }
        reason: { type: string }
        unread: { type: array, items: { $ref: "#/components/schemas/Unread" } }
        revision: { type: integer, description: The one that the call saved. }
    Unread:
      type: object
      description: One of the reads of `read_files` that was refused.
      required: [index, reason]
      properties:
        index: { type: integer, description: "Its place in `reads`, from 0." }
        reason: { type: string }
    TokenUsage:
      type: object
      required: [input, output, cacheRead, cacheWrite]
      properties:
        input: { type: integer }
        output: { type: integer }
        cacheRead: { type: integer }
        cacheWrite: { type: integer }
    AccountUsage:
      type: object
      required: [dailyLimit, days]
      properties:
        storedBytes: { type: integer, format: int64, description: "Of the revisions, conversations, comments and reviews on the account's plans." }
        storageLimit: { type: integer, format: int64, description: "Once `storedBytes` reaches it, nothing more can be added." }
        dailyLimit: { type: integer, format: int64 }
        days: { type: array, items: { $ref: "#/components/schemas/DayUsage" } }
    DayUsage:
      type: object
      required: [day, tokens]
      properties:
        day: { type: string }
        tokens: { type: integer, format: int64 }
    EventData:
      type: object
      properties:
        turn: { type: string, format: uuid, description: "In `turn.*`, `text.*` and `tool.*`." }
        step: { type: integer, description: "In `text.*`, `tool.*` and `turn.waiting`, counted from 1." }
        text: { type: string, description: In `text.delta`. `text.reset` discards the text of its step. }
        call: { type: string, description: In `tool.*`. }
        tool: { type: string, description: In `tool.*`. }
        arguments: { type: string, description: "In `tool.called`, unless they are long." }
        status: { type: string, description: "In `tool.finished`, `turn.ended` and `plan.status-changed`." }
        previousStatus: { type: string, description: In `plan.status-changed`. }
        reason: { type: string, description: "With `status`, for a refusal or a failure. In `turn.waiting`, `rate-limited` or `unavailable`." }
        unread: { type: array, items: { $ref: "#/components/schemas/Unread" }, description: In `tool.finished`. }
        message: { type: string, description: "In `turn.waiting`, and in `turn.ended` for a failure." }
        seconds: { type: integer, description: "In `turn.waiting`, how long until the model is asked again." }
        retryAt: { type: string, format: date-time, description: "In `turn.waiting`, when that is." }
        revision: { type: integer, description: "In `plan.saved`, `review.submitted`, `review.dismissed`, and the `tool.finished` of a save." }
        thread: { type: string, format: uuid, description: In `comment.*`. }
        comment: { type: string, format: uuid, description: In `comment.*`. }
        review: { type: string, format: uuid, description: In `review.submitted` and `review.dismissed`. }
        verdict: { type: string, description: In `review.submitted` and `review.dismissed`. }
        stepId: { type: string, description: "In `step.changed`, with `status`." }
        head: { type: string, description: In `plan.stale`. }
        edited: { type: integer, description: In `plan.stale`. }
        deleted: { type: integer, description: In `plan.stale`. }
        author: { $ref: "#/components/schemas/ActorKind" }

    ToolList:
      type: object
      required: [tools]
      properties:
        tools: { type: array, items: { $ref: "#/components/schemas/Tool" } }
    Tool:
      type: object
      required: [name, description, inputSchema]
      properties:
        name: { type: string }
        description: { type: string }
        inputSchema: { type: object, x-go-type: json.RawMessage }
    ToolArguments:
      type: object
      x-go-type: json.RawMessage
    ToolResult:
      description: "`status` says which kind it is."
      anyOf:
        - $ref: "#/components/schemas/FileResult"
        - $ref: "#/components/schemas/DirectoryResult"
        - $ref: "#/components/schemas/MatchesResult"
        - $ref: "#/components/schemas/OutlineResult"
        - $ref: "#/components/schemas/SymbolsResult"
        - $ref: "#/components/schemas/ReferencesResult"
        - $ref: "#/components/schemas/RankedResult"
        - $ref: "#/components/schemas/FilesResult"
        - $ref: "#/components/schemas/OverviewResult"
        - $ref: "#/components/schemas/RefsResult"
        - $ref: "#/components/schemas/HistoryResult"
        - $ref: "#/components/schemas/DiffResult"
        - $ref: "#/components/schemas/BlameResult"
        - $ref: "#/components/schemas/ReadsResult"
        - $ref: "#/components/schemas/IssueResult"
        - $ref: "#/components/schemas/ChangesResult"
        - $ref: "#/components/schemas/DriftResult"
        - $ref: "#/components/schemas/ReviewResult"
        - $ref: "#/components/schemas/CommentsResult"
        - $ref: "#/components/schemas/CommentedResult"
        - $ref: "#/components/schemas/StepsResult"
        - $ref: "#/components/schemas/StepResult"
        - $ref: "#/components/schemas/CoverageResult"
        - $ref: "#/components/schemas/SavedResult"
        - $ref: "#/components/schemas/RefusedResult"
    SourceResult:
      type: object
      description: What every result with source has.
      required: [status, repository, truncated]
      properties:
        status: { type: string }
        repository: { $ref: "#/components/schemas/RepositoryName" }
        commit: { type: string, description: Absent for the working tree. }
        isPlanCommit: { type: boolean }
        workingTree: { type: boolean }
        truncated: { type: boolean }
        next: { $ref: "#/components/schemas/ToolArguments" }
    FileResult:
      description: Status `file`. The byte offsets are half-open and into the blob.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [path, blob, content, startLine, endLine, totalLines, startByte, endByte, size]
          properties:
            path: { type: string }
            blob: { type: string }
            content: { type: string }
            startLine: { type: integer }
            endLine: { type: integer }
            totalLines: { type: integer }
            startByte: { type: integer }
            endByte: { type: integer }
            size: { type: integer }
            encoding: { type: string }
            redactions: { type: integer }
    DirectoryResult:
      description: Status `directory`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [path, entries]
          properties:
            path: { type: string }
            entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
    Entry:
      type: object
      required: [path, type]
      properties:
        path: { type: string }
        type: { type: string, enum: [file, dir, symlink, submodule] }
        size: { type: integer, format: int64 }
    MatchesResult:
      description: Status `matches`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [matches, skipped]
          properties:
            matches: { type: array, items: { $ref: "#/components/schemas/Match" } }
            skipped: { type: object, additionalProperties: { type: integer }, description: "Files that were not searched, by reason." }
            files:
              description: With `mode` set to `files`, in place of the matches.
              type: array
              items: { $ref: "#/components/schemas/FileMatches" }
            totalMatches: { type: integer, description: "Of the whole search, on every page." }
            totalFiles: { type: integer }
            totalsAreFloors: { type: boolean, description: "Counting stopped, at 10,000 lines or for lack of time." }
            timedOut: { type: boolean }
            noFiles: { type: boolean, description: The globs select no file. }
            hint: { type: string, description: "Why nothing matched, with the arguments of a search that does." }
    FileMatches:
      type: object
      required: [path, matches]
      properties:
        path: { type: string }
        matches: { type: integer }
    ShownLine:
      type: object
      required: [line, text]
      properties:
        line: { type: integer }
        text: { type: string }
        cut: { type: boolean }
        redactions: { type: integer }
    Match:
      allOf:
        - $ref: "#/components/schemas/ShownLine"
        - type: object
          required: [path]
          properties:
            path: { type: string }
            in: { type: string, description: "The enclosing definition, with its containers." }
            before: { type: array, items: { type: string } }
            after: { type: array, items: { type: string } }
            encoding: { type: string }
    Symbol:
      description: A definition. Its lines take in decorators and annotations, but not the comment above.
      type: object
      required: [name, kind, startLine, endLine, signature]
      properties:
        name: { type: string }
        kind:
          type: string
          description: Such as `function`, `method`, `class`, `struct`, `interface`, `enum`, `type`, `constant` or `heading`.
        container: { type: string, description: "The enclosing names joined by dots; for a Go method, its receiver's type." }
        startLine: { type: integer }
        endLine: { type: integer }
        signature: { type: string }
    OutlineResult:
      description: Status `outline`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [path, blob, totalLines, symbols]
          properties:
            path: { type: string }
            blob: { type: string }
            totalLines: { type: integer }
            encoding: { type: string }
            symbols: { type: array, items: { $ref: "#/components/schemas/Symbol" } }
    NameResult:
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [total, skipped]
          properties:
            total: { type: integer }
            totalIsFloor: { type: boolean, description: "Counting stopped, at 10,000 or for lack of time." }
            timedOut: { type: boolean }
            skipped:
              description: Files that may hold the name but were not parsed, by reason.
              type: object
              additionalProperties: { type: integer }
            skippedFiles: { type: array, items: { type: string }, description: The first few of them. }
    SymbolsResult:
      description: Status `symbols`.
      allOf:
        - $ref: "#/components/schemas/NameResult"
        - type: object
          required: [symbols]
          properties:
            symbols: { type: array, items: { $ref: "#/components/schemas/Definition" } }
            suggestions: { type: array, items: { type: string }, description: "With no symbol, defined names that may have been meant." }
    Definition:
      allOf:
        - $ref: "#/components/schemas/Symbol"
        - type: object
          required: [path]
          properties:
            path: { type: string }
            content: { type: string, description: With `body`. }
            contentEndLine: { type: integer, description: "The last line of `content`, if there was no room for all." }
            encoding: { type: string }
            redactions: { type: integer }
    ReferencesResult:
      description: Status `references`.
      allOf:
        - $ref: "#/components/schemas/NameResult"
        - type: object
          required: [references]
          properties:
            references: { type: array, items: { $ref: "#/components/schemas/Reference" } }
            implementersIncomplete: { type: boolean, description: "For a Go interface, types that get a method by embedding are not listed." }
            implementers:
              description: With `role` set to `extends`, up to 200 types that have the methods of a Go interface, each at one of them.
              type: array
              items: { $ref: "#/components/schemas/Landmark" }
    Reference:
      allOf:
        - $ref: "#/components/schemas/Match"
        - type: object
          required: [role]
          properties:
            role: { type: string, description: "`call`, `extends`, `import` or `other`." }
    RankedResult:
      description: Status `ranked`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [files]
          properties:
            files: { type: array, items: { $ref: "#/components/schemas/RankedFile" } }
    RankedFile:
      type: object
      required: [path, lines, symbols]
      properties:
        path: { type: string }
        lines: { type: array, items: { $ref: "#/components/schemas/ShownLine" } }
        symbols:
          description: Up to three definitions that best answer the query, best first. Empty for a file that was not parsed.
          type: array
          items: { $ref: "#/components/schemas/Symbol" }
    FilesResult:
      description: Status `files`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [entries]
          properties:
            entries: { type: array, items: { $ref: "#/components/schemas/Entry" } }
    OverviewResult:
      description: Status `overview`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [totalFiles, languages, tree, manifests, documents]
          properties:
            totalFiles: { type: integer }
            languages: { type: array, items: { $ref: "#/components/schemas/OverviewLanguage" } }
            tree: { type: array, items: { $ref: "#/components/schemas/OverviewEntry" } }
            map: { type: array, items: { $ref: "#/components/schemas/MapFolder" } }
            manifests: { type: array, items: { type: string } }
            documents: { type: array, items: { $ref: "#/components/schemas/OverviewDocument" } }
            omitted: { type: integer }
    OverviewLanguage:
      type: object
      properties:
        name: { type: string }
        files: { type: integer }
        bytes: { type: integer, format: int64 }
    OverviewEntry:
      type: object
      properties:
        path: { type: string }
        type: { type: string }
        files: { type: integer }
    OverviewDocument:
      type: object
      properties:
        path: { type: string }
        kind: { type: string }
        content: { type: string }
        endLine: { type: integer }
        totalLines: { type: integer }
        encoding: { type: string }
        redactions: { type: integer }
        linkedFrom: { type: array, items: { type: string }, description: The symbolic links through which it was found. }
    MapFolder:
      description: One of the main folders of code, with its most used definitions.
      type: object
      required: [path, files, definitions]
      properties:
        path: { type: string }
        files: { type: integer, description: The files of code that are directly in it. }
        definitions: { type: array, items: { $ref: "#/components/schemas/Landmark" } }
    Landmark:
      type: object
      required: [name, path, line]
      properties:
        name: { type: string }
        path: { type: string }
        line: { type: integer }
    RefsResult:
      description: Status `refs`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [refs]
          properties:
            refs: { type: array, items: { $ref: "#/components/schemas/Ref" } }
    Ref:
      type: object
      required: [name, kind, commit]
      properties:
        name: { type: string }
        commit: { type: string }
        kind: { type: string, enum: [branch, tag] }
    HistoryResult:
      description: Status `history`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [commits]
          properties:
            path: { type: string }
            commits: { type: array, items: { $ref: "#/components/schemas/Commit" } }
            searched: { type: integer, description: How many commits `query` was held against for this page. }
            renamesIncomplete: { type: boolean }
    Commit:
      type: object
      required: [commit, parents, author, date, message]
      properties:
        commit: { type: string }
        author: { type: string }
        message: { type: string }
        date: { type: string, format: date-time }
        parents: { type: array, items: { type: string } }
        path: { type: string, description: The name that the path asked about had in this commit. }
        cut: { type: boolean }
        redactions: { type: integer }
    DiffResult:
      description: Status `diff`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [totalFiles, files]
          properties:
            base: { type: string }
            totalFiles: { type: integer }
            files: { type: array, items: { $ref: "#/components/schemas/FileDiff" } }
            renamesIncomplete: { type: boolean }
    FileDiff:
      type: object
      required: [path, change]
      properties:
        path: { type: string }
        previousPath: { type: string }
        blob: { type: string }
        previousBlob: { type: string }
        patch: { type: string }
        withheld: { type: string }
        change: { $ref: "#/components/schemas/FileChange" }
        continued: { type: boolean }
        additions: { type: integer, x-go-type-skip-optional-pointer: false, description: "With `stat`, unless `withheld`." }
        deletions: { type: integer, x-go-type-skip-optional-pointer: false }
        executable: { type: boolean, x-go-type-skip-optional-pointer: false, description: Present if it changed. }
        redactions: { type: integer }
    FileChange:
      type: string
      enum: [added, modified, deleted, renamed, untracked]
    BlameResult:
      description: Status `blame`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [path, blob, totalLines, ranges]
          properties:
            path: { type: string }
            blob: { type: string }
            totalLines: { type: integer }
            ranges: { type: array, items: { $ref: "#/components/schemas/BlameRange" } }
    BlameRange:
      type: object
      required: [startLine, endLine, commit, author, date]
      properties:
        startLine: { type: integer }
        endLine: { type: integer }
        commit: { type: string }
        author: { type: string }
        date: { type: string, format: date-time }
        subject: { type: string }
    ReadsResult:
      description: Status `results`. The `next` of one that was cut is for `get_file_contents`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [results]
          properties:
            results: { type: array, items: { $ref: "#/components/schemas/ReadResult" } }
    ReadResult:
      anyOf:
        - $ref: "#/components/schemas/FileResult"
        - $ref: "#/components/schemas/DirectoryResult"
        - $ref: "#/components/schemas/RefusedResult"
    IssueResult:
      description: Status `issue`. `body` is only the part that no earlier page had.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [number, kind, title, state, author, date, body, totalComments, comments]
          properties:
            number: { type: integer }
            kind: { type: string, description: "`issue` or `pull`." }
            title: { type: string }
            state: { type: string, description: "`open`, `closed` or `merged`." }
            author: { type: string }
            date: { type: string, format: date-time }
            body: { type: string }
            totalComments: { type: integer }
            comments: { type: array, items: { $ref: "#/components/schemas/IssueComment" } }
            redactions: { type: integer }
    IssueComment:
      type: object
      required: [author, date, body]
      properties:
        author: { type: string }
        date: { type: string, format: date-time }
        body: { type: string }
        continued: { type: boolean }
    ChangesResult:
      description: Status `changes`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [headIsPlanCommit, files]
          properties:
            head: { type: string }
            headIsPlanCommit: { type: boolean }
            files: { type: array, items: { $ref: "#/components/schemas/ChangedFile" } }
    ChangedFile:
      type: object
      required: [path, change]
      properties:
        path: { type: string }
        previousPath: { type: string }
        change: { $ref: "#/components/schemas/FileChange" }
    DriftResult:
      description: Status `drift`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [head, branch, counts, assumptions, citations]
          properties:
            head: { type: string }
            branch: { type: string }
            ended: { $ref: "#/components/schemas/BaseEnding" }
            counts: { type: object, additionalProperties: { type: integer } }
            notCompared: { type: integer }
            assumptions: { type: array, items: { $ref: "#/components/schemas/ShakenAssumption" } }
            citations: { type: array, items: { $ref: "#/components/schemas/Drifted" } }
            renamesIncomplete: { type: boolean }
            usesIncomplete: { type: boolean, description: New uses of what the plan changes could not all be looked for. }
    ShakenAssumption:
      type: object
      required: [index, text]
      properties:
        index: { type: integer, description: Counted from 0. }
        text: { type: string }
    Place:
      type: object
      required: [path]
      properties:
        path: { type: string }
        startLine: { type: integer }
        endLine: { type: integer }
    Drifted:
      type: object
      required: [path, change]
      properties:
        path: { type: string }
        hunk: { type: string }
        withheld: { type: string }
        startLine: { type: integer }
        endLine: { type: integer }
        change: { type: string, enum: [unchanged, moved, edited, deleted, created, own, used] }
        reason: { type: string, description: "With `used`, what the new use at `now` does." }
        now: { $ref: "#/components/schemas/Place" }
        hunkCut: { type: boolean }
        symbol: { type: string, description: The name that the plan ties to the place. }
        mayHaveMoved: { type: boolean, description: "With `deleted`, when too much has changed to look for it everywhere else." }
        reindented: { type: boolean, description: "With `moved`, when the text at `now` differs in white space." }
    ReviewResult:
      description: Status `review`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - type: object
          required: [revision, total, claims]
          properties:
            revision: { type: integer }
            total: { type: integer, description: "The claims of all pages." }
            claims: { type: array, items: { $ref: "#/components/schemas/ReviewedClaim" } }
    ReviewedClaim:
      type: object
      description: A sentence of the plan, and lines that it cites.
      required: [sentence, cites, source]
      properties:
        line: { type: integer, description: Its line in the plan's body. }
        assumption: { type: integer, description: "The assumption that it is in, counted from 1." }
        sentence: { type: string }
        cites: { $ref: "#/components/schemas/Place" }
        problem: { type: string }
        source:
          anyOf:
            - $ref: "#/components/schemas/FileResult"
            - $ref: "#/components/schemas/RefusedResult"
    CommentsResult:
      type: object
      description: Status `comments`. A thread that is cut goes on in the next page.
      required: [status, threads, truncated]
      properties:
        status: { type: string }
        threads: { type: array, items: { $ref: "#/components/schemas/Thread" } }
        truncated: { type: boolean }
        next: { $ref: "#/components/schemas/ToolArguments" }
    CommentedResult:
      type: object
      description: Status `commented`.
      required: [status, comment]
      properties:
        status: { type: string }
        comment: { $ref: "#/components/schemas/Comment" }
        resolved: { type: boolean }
    StepsResult:
      type: object
      description: Status `steps`.
      required: [status, steps, truncated]
      properties:
        status: { type: string }
        steps: { type: array, items: { $ref: "#/components/schemas/PlanStep" } }
        truncated: { type: boolean }
        next: { $ref: "#/components/schemas/ToolArguments" }
    StepResult:
      type: object
      description: Status `step`.
      required: [status, step]
      properties:
        status: { type: string }
        step: { $ref: "#/components/schemas/PlanStep" }
        brief: { type: string, description: What it takes to do the step. }
    CoverageResult:
      description: Status `coverage`.
      allOf:
        - $ref: "#/components/schemas/SourceResult"
        - $ref: "#/components/schemas/Coverage"
    SavedResult:
      type: object
      description: Status `saved`.
      required: [status, revision, citations, unknownNames, diagnostics, changes, omissions]
      properties:
        status: { type: string }
        revision: { type: integer }
        citations: { type: array, items: { $ref: "#/components/schemas/Citation" } }
        unknownNames: { type: array, items: { $ref: "#/components/schemas/UnknownName" } }
        diagnostics: { type: array, items: { $ref: "#/components/schemas/Diagnostic" } }
        changes: { type: array, items: { $ref: "#/components/schemas/PlannedChange" } }
        omissions: { type: array, description: The surest first., items: { $ref: "#/components/schemas/Omission" } }
        omissionsTruncated: { type: boolean, description: "There may be more certain ones. A `cut-short` diagnostic says of what." }
        withoutHistory: { type: boolean, description: The check did not have the commit's history. }
        overlaps: { type: array, items: { $ref: "#/components/schemas/Overlap" } }
        overlapsTruncated: { type: boolean, description: Not all open plans were compared. }
        message: { type: string, description: What to fix. }
        plainText: { type: string, description: As on a plan. }
    SnapshotProgress:
      type: object
      description: How far the commit's snapshot has come, with the reason `preparing`.
      properties:
        phase: { type: string }
        bytes: { type: integer, format: int64 }
        files: { type: integer }
        totalFiles: { type: integer }
    RefusedResult:
      type: object
      description: Status `not-read` or `not-saved`.
      required: [status, reason, message]
      properties:
        status: { type: string }
        reason: { $ref: "#/components/schemas/Reason" }
        message: { type: string }
        path: { type: string }
        field: { type: string }
        suggestions: { type: array, items: { type: string } }
        size: { type: integer, format: int64 }
        target: { type: string }
        detail: { $ref: "#/components/schemas/Policy" }
        retryAfter: { type: integer, description: Seconds. }
        progress: { $ref: "#/components/schemas/SnapshotProgress" }
        revision: { type: integer, description: "The current one, with `conflict`." }
