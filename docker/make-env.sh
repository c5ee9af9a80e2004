#!/bin/sh
# Writes new secrets for compose.yaml to the `.env` beside it, and never over an existing one.
set -euC
umask 077
random() { head -c "$1" /dev/urandom | base64 | tr -d '\n' | tr '+/' '-_'; }

cat > "$(dirname "$0")/.env" <<END
ADMIN_PASSWORD=w$(random 18)
POSTGRES_PASSWORD=w$(random 24)
REDIS_PASSWORD=w$(random 24)
S3_SECRET_KEY=w$(random 30)
API_SECRET_KEY=w$(random 30)
JWT_SECRET=w$(random 66)
FERNET_KEY=$(random 32)
END
