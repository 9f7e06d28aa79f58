name: Long prompts stall everyone's tokens
description: >-
  Every five seconds, on average, someone sends a document of 40,000 tokens. While it is computed, each step is as long as batchTokens allows.
  With 8,192, the slowest 1% of the chats get a token only every 70 ms, and with 256 every 14 ms.
  Small steps have a price: a document takes three times as long to its first token, and the chats behind it wait too.
model: services
duration: 10min
drain: true
clients:
  - name: chat
    rate: 5/s
    call: llm
    tokens: { prompt: 200, output: { type: uniform, min: 10, max: 50 } }
  - name: documents
    rate: 0.2/s
    call: llm
    tokens: { prompt: 40000, output: 50 }
services:
  - name: llm
    batching: { step: 6.7ms, perToken: 18us, perContext: 51ns, batchTokens: 8192 }
sweep:
  services.llm.batching.batchTokens: [256, 512, 1024, 2048, 4096, 8192]
