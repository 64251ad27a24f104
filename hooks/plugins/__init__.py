"""The adapters that `install-hooks` copies to OpenClaw, Hermes and OpenCode. memtend never imports them."""
