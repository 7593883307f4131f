# Label Studio on PostgreSQL, and the backend. docs/admins.md says what to put in .env.
services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: labelstudio
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, postgres]
      interval: 5s
      retries: 20

  label-studio:
    image: heartexlabs/label-studio:1.23.2
    restart: unless-stopped
    depends_on:
      database: {condition: service_healthy}
    command: [label-studio, start, --no-browser, --enable-legacy-api-token]
    ports:
      - 127.0.0.1:8080:8080
    environment:
      DJANGO_DB: default
      POSTGRE_HOST: database
      POSTGRE_PORT: 5432
      POSTGRE_NAME: labelstudio
      POSTGRE_USER: postgres
      POSTGRE_PASSWORD: ${POSTGRES_PASSWORD}
      LABEL_STUDIO_USERNAME: ${ADMIN_EMAIL:?set it in .env}
      LABEL_STUDIO_PASSWORD: ${ADMIN_PASSWORD:?set it in .env}
      LABEL_STUDIO_USER_TOKEN: ${ADMIN_TOKEN:?set it in .env, to 40 hexadecimal digits}
      LABEL_STUDIO_HOST: ${PUBLIC_URL:-http://localhost:8080}
      CSRF_TRUSTED_ORIGINS: ${PUBLIC_URL:-http://localhost:8080}
      LABEL_STUDIO_DISABLE_SIGNUP_WITHOUT_LINK: "true"
      COLLECT_ANALYTICS: "false"
      LATEST_VERSION_CHECK: "false"
      FEATURE_FLAGS_OFFLINE: "true"
      SENTRY_DSN: ""
      FRONTEND_SENTRY_DSN: ""
      # The one private address that it may call.
      HEADWORD_ALLOWED_BACKENDS: http://headword.internal:9090
      # Headword's script for the screens: Escape keeps typing, and the scan follows the text.
      DJANGO_SETTINGS_MODULE: headword_settings
      PYTHONPATH: /headword
    volumes:
      - label-studio:/label-studio/data
      - ./studio/local/overlay:/headword:ro

  headword:
    build: .
    restart: unless-stopped
    depends_on: [label-studio]
    networks:
      default:
        aliases: [headword.internal]  # Label Studio takes no webhook whose host has no dot.
    environment:
      LABEL_STUDIO_URL: http://label-studio:8080
      LABEL_STUDIO_API_KEY: ${ADMIN_TOKEN}
      HEADWORD_STUDIO_LINKS: ${PUBLIC_URL:-http://localhost:8080}
      HEADWORD_PUBLIC_URL: http://headword.internal:9090
      GEMINI_API_KEY:
      OPENAI_API_KEY:
      OPENROUTER_API_KEY:
    volumes:
      - workspace:/workspace
      - ./scans:/scans:ro

volumes:
  database:
  label-studio:
  workspace:
