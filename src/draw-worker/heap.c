#include "draw-worker/heap.h"

#include <stddef.h>
#include <stdlib.h>
#include <string.h>

enum { GRAIN = 16, MAX_SMALL = 512, SLAB_BYTES = 256 * 1024 };

typedef struct Block {
    size_t size;        /* with this header */
    struct Block *next; /* while it is free; otherwise the caller's bytes start here */
} Block;

#define HEADER offsetof(Block, next)
#define BLOCK_OF(pointer) ((Block *)((char *)(pointer)-HEADER))

static Block *unused[MAX_SMALL / GRAIN + 1];

/* Slabs are never given back: they go with the worker. */
static Block *small_block(size_t size)
{
    static char *slab;
    static size_t left;
    Block *block = unused[size / GRAIN];
    if (block != NULL) {
        unused[size / GRAIN] = block->next;
        /* A collection leaves free blocks all over the heap, and few of them in the cache. */
        __builtin_prefetch(block->next, 1);
        return block;
    }
    if (left < size) {
        slab = malloc(SLAB_BYTES);
        left = slab != NULL ? SLAB_BYTES : 0;
    }
    if (left < size)
        return NULL;
    left -= size;
    return (Block *)(slab + left);
}

static void *allocate(JSMallocState *state, size_t wanted)
{
    size_t size = (wanted + HEADER + GRAIN - 1) / GRAIN * GRAIN;
    if (wanted > SIZE_MAX / 2 || state->malloc_size + size > state->malloc_limit)
        return NULL;
    Block *block = size <= MAX_SMALL ? small_block(size) : malloc(size);
    if (block == NULL)
        return NULL;
    block->size = size;
    state->malloc_size += size;
    return (char *)block + HEADER;
}

static void release(JSMallocState *state, void *pointer)
{
    if (pointer == NULL)
        return;
    Block *block = BLOCK_OF(pointer);
    state->malloc_size -= block->size;
    if (block->size > MAX_SMALL) {
        free(block);
        return;
    }
    block->next = unused[block->size / GRAIN];
    unused[block->size / GRAIN] = block;
}

static size_t capacity(const void *pointer)
{
    return pointer != NULL ? BLOCK_OF(pointer)->size - HEADER : 0;
}

static void *resize(JSMallocState *state, void *pointer, size_t wanted)
{
    size_t had = capacity(pointer);
    if (wanted <= had && wanted > had / 2)
        return pointer;
    void *moved = wanted > 0 ? allocate(state, wanted) : NULL;
    if (moved == NULL && wanted > 0)
        return NULL;
    if (moved != NULL && pointer != NULL)
        memcpy(moved, pointer, wanted < had ? wanted : had);
    release(state, pointer);
    return moved;
}

const JSMallocFunctions smew_script_heap = {allocate, release, resize, capacity};
