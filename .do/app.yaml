# DigitalOcean App Platform. Put in your repository, and then:
#   doctl databases create redraft --engine pg --size db-s-1vcpu-1gb
#   doctl apps create --spec .do/app.yaml
# Give the secrets their values in the control panel.
name: redraft
services:
  - name: redraft
    github:
      repo: your-account/redraft
      branch: main
      deploy_on_push: true
    environment_slug: python
    run_command: python -m bot serve --host 0.0.0.0
    instance_size_slug: apps-s-1vcpu-0.5gb
    instance_count: 1
    http_port: 8080
    health_check:
      http_path: /healthz
      initial_delay_seconds: 10
    envs:
      - { key: DATABASE_URL, scope: RUN_TIME, value: "${db.DATABASE_URL}" }
      - { key: INFERENCE_BASE_URL, scope: RUN_TIME, value: "https://inference.do-ai.run/v1" }
      - { key: DEFAULT_MODEL, scope: RUN_TIME, value: "" }
      - { key: INFERENCE_ROUTER_NAME, scope: RUN_TIME, value: "" }
      - { key: MODEL_ACCESS_KEY, scope: RUN_TIME, type: SECRET }
      - { key: WEB_TOKEN, scope: RUN_TIME, type: SECRET }
      - { key: SLACK_BOT_TOKEN, scope: RUN_TIME, type: SECRET }
      - { key: SLACK_APP_TOKEN, scope: RUN_TIME, type: SECRET }
      - { key: DISCORD_TOKEN, scope: RUN_TIME, type: SECRET }
databases:
  - name: db
    engine: PG
    # A managed cluster, since a dev database lets its user create no table and no schema.
    production: true
    cluster_name: redraft
    db_name: defaultdb
    db_user: doadmin
