CREATE TABLE `api_keys` (
	`id` text PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`name` text NOT NULL,
	`hint` text NOT NULL,
	`scopes` text NOT NULL,
	`maker_id` text,
	`created_at` text NOT NULL,
	`last_used_on` text,
	FOREIGN KEY (`maker_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `api_keys_digest_unique` ON `api_keys` (`digest`);--> statement-breakpoint
CREATE TABLE `attempts` (
	`bucket` text NOT NULL,
	`guess` text NOT NULL,
	`expires_at` integer NOT NULL,
	PRIMARY KEY(`bucket`, `guess`)
);
--> statement-breakpoint
CREATE INDEX `attempts_by_guess` ON `attempts` (`guess`);--> statement-breakpoint
CREATE TABLE `credentials` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`account_id` text NOT NULL,
	`provider_id` text NOT NULL,
	`password` text NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `credentials_user_id_unique` ON `credentials` (`user_id`);--> statement-breakpoint
CREATE TABLE `invitations` (
	`id` text PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`email` text NOT NULL,
	`role` text NOT NULL,
	`member_id` text,
	`maker_id` text,
	`expires_at` text NOT NULL,
	FOREIGN KEY (`member_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade,
	FOREIGN KEY (`maker_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_digest_unique` ON `invitations` (`digest`);--> statement-breakpoint
CREATE UNIQUE INDEX `invitations_email_unique` ON `invitations` (`email`);--> statement-breakpoint
CREATE TABLE `operator_sessions` (
	`digest` text PRIMARY KEY NOT NULL,
	`expires_at` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sessions` (
	`id` text PRIMARY KEY NOT NULL,
	`user_id` text NOT NULL,
	`token` text NOT NULL,
	`ip_address` text,
	`user_agent` text,
	`expires_at` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL,
	FOREIGN KEY (`user_id`) REFERENCES `users`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `sessions_token_unique` ON `sessions` (`token`);--> statement-breakpoint
CREATE INDEX `sessions_by_user` ON `sessions` (`user_id`);--> statement-breakpoint
CREATE TABLE `users` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`email` text NOT NULL,
	`role` text NOT NULL,
	`email_verified` integer NOT NULL,
	`created_at` integer NOT NULL,
	`updated_at` integer NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `users_email_unique` ON `users` (`email`);--> statement-breakpoint
CREATE TABLE `chats` (
	`workflow_id` text NOT NULL,
	`draft` integer NOT NULL,
	`id` text NOT NULL,
	`title` text,
	`share_token` text,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	PRIMARY KEY(`workflow_id`, `draft`, `id`),
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `chats_share_token_unique` ON `chats` (`share_token`);--> statement-breakpoint
CREATE INDEX `chats_by_update` ON `chats` (`workflow_id`,`draft`,`updated_at`,`id`);--> statement-breakpoint
CREATE TABLE `memories` (
	`workflow_id` text NOT NULL,
	`draft` integer NOT NULL,
	`chat_id` text NOT NULL,
	`id` text NOT NULL,
	PRIMARY KEY(`workflow_id`, `draft`, `id`, `chat_id`),
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `memories_by_chat` ON `memories` (`workflow_id`,`draft`,`chat_id`);--> statement-breakpoint
CREATE TABLE `run_days` (
	`workflow_id` text NOT NULL,
	`day` text NOT NULL,
	`draft` integer NOT NULL,
	`status` text NOT NULL,
	`runs` integer NOT NULL,
	`total_ms` integer NOT NULL,
	`longest_ms` integer NOT NULL,
	`tokens` integer NOT NULL,
	PRIMARY KEY(`workflow_id`, `day`, `draft`, `status`),
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `run_errors` (
	`id` text PRIMARY KEY NOT NULL,
	`workflow_id` text NOT NULL,
	`run_id` text NOT NULL,
	`node_id` text,
	`node_run_id` text,
	`message` text NOT NULL,
	`at` text NOT NULL,
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE INDEX `run_errors_by_time` ON `run_errors` (`at`,`id`);--> statement-breakpoint
CREATE INDEX `run_errors_by_workflow` ON `run_errors` (`workflow_id`,`at`,`id`);--> statement-breakpoint
CREATE TABLE `runs` (
	`id` text PRIMARY KEY NOT NULL,
	`workflow_id` text NOT NULL,
	`version` integer,
	`trigger` text NOT NULL,
	`chat_id` text,
	`status` text NOT NULL,
	`error` text,
	`started_at` text NOT NULL,
	`duration_ms` integer,
	`usage` text NOT NULL,
	`counted` integer DEFAULT false NOT NULL
);
--> statement-breakpoint
CREATE INDEX `runs_by_start` ON `runs` (`started_at`,`id`);--> statement-breakpoint
CREATE INDEX `runs_by_workflow` ON `runs` (`workflow_id`,`started_at`,`id`);--> statement-breakpoint
CREATE TABLE `triggers` (
	`workflow_id` text PRIMARY KEY NOT NULL,
	`secret_digest` text NOT NULL,
	`start` text,
	`created_at` text NOT NULL,
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `call_rollups` (
	`workflow_id` text NOT NULL,
	`day` text NOT NULL,
	`version` text NOT NULL,
	`totals` text NOT NULL,
	`paths` text NOT NULL,
	PRIMARY KEY(`workflow_id`, `day`, `version`)
);
--> statement-breakpoint
CREATE INDEX `call_rollups_by_day` ON `call_rollups` (`day`);--> statement-breakpoint
CREATE TABLE `calls` (
	`position` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`workflow_id` text NOT NULL,
	`ran` text NOT NULL,
	`version` integer,
	`channel` text NOT NULL,
	`from_number` text,
	`to_number` text,
	`outcome` text,
	`started_at` text NOT NULL,
	`duration_ms` integer NOT NULL,
	`turns` integer NOT NULL,
	`reply_ms` integer,
	`cost_usd` real NOT NULL,
	`preview` text NOT NULL,
	`variables` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `calls_id_unique` ON `calls` (`id`);--> statement-breakpoint
CREATE TABLE `preferences` (
	`name` text PRIMARY KEY NOT NULL,
	`value` text
);
--> statement-breakpoint
CREATE TABLE `scenarios` (
	`position` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`workflow_id` text NOT NULL,
	`revision` integer NOT NULL,
	`scenario` text NOT NULL,
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE UNIQUE INDEX `scenarios_id_unique` ON `scenarios` (`id`);--> statement-breakpoint
CREATE INDEX `scenarios_by_workflow` ON `scenarios` (`workflow_id`);--> statement-breakpoint
CREATE TABLE `secrets` (
	`name` text PRIMARY KEY NOT NULL,
	`hosts` text NOT NULL,
	`sealed` text NOT NULL,
	`updated_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `deliveries` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`webhook_id` text NOT NULL,
	`event_id` text NOT NULL,
	`type` text NOT NULL,
	`body_key` text NOT NULL,
	`status` text NOT NULL,
	`attempts` integer NOT NULL,
	`response_status` integer,
	`error` text,
	`created_at` text NOT NULL,
	`next_attempt_at` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `deliveries_once` ON `deliveries` (`event_id`,`webhook_id`);--> statement-breakpoint
CREATE INDEX `deliveries_by_webhook` ON `deliveries` (`webhook_id`);--> statement-breakpoint
CREATE INDEX `deliveries_due` ON `deliveries` (`next_attempt_at`);--> statement-breakpoint
CREATE INDEX `deliveries_by_age` ON `deliveries` (`created_at`);--> statement-breakpoint
CREATE TABLE `webhooks` (
	`id` text PRIMARY KEY NOT NULL,
	`url` text NOT NULL,
	`events` text NOT NULL,
	`enabled` integer NOT NULL,
	`sealed_secret` text NOT NULL,
	`created_at` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `numbers` (
	`number` text PRIMARY KEY NOT NULL,
	`workflow_id` text NOT NULL,
	`carrier` text NOT NULL,
	`label` text NOT NULL,
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `versions` (
	`workflow_id` text NOT NULL,
	`version` integer NOT NULL,
	`digest` text NOT NULL,
	`node_count` integer NOT NULL,
	`created_at` text NOT NULL,
	`published_by` text,
	`document` text NOT NULL,
	PRIMARY KEY(`workflow_id`, `version`),
	FOREIGN KEY (`workflow_id`) REFERENCES `workflows`(`id`) ON UPDATE no action ON DELETE cascade
);
--> statement-breakpoint
CREATE TABLE `workflows` (
	`id` text PRIMARY KEY NOT NULL,
	`name` text NOT NULL,
	`folded_name` text NOT NULL,
	`kind` text NOT NULL,
	`revision` integer NOT NULL,
	`enabled` integer NOT NULL,
	`published_version` integer,
	`draft_digest` text NOT NULL,
	`node_count` integer NOT NULL,
	`created_at` text NOT NULL,
	`updated_at` text NOT NULL,
	`owner` text,
	`sharing` text NOT NULL,
	`speech` text NOT NULL,
	`behavior` text NOT NULL,
	`draft` text NOT NULL
);
--> statement-breakpoint
CREATE INDEX `workflows_by_update` ON `workflows` (`updated_at`,`id`);