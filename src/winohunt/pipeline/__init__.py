"""The machinery that runs any stage graph: keys, shards, the gate and publishing."""
