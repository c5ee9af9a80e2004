"""The engine that runs any task's stages: keys, shards, the gate and publishing."""
