// Counts the bytes that glibc's allocator has handed out. Preloaded, it sees Rust, C++, XLA and PyTorch alike.

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>

void *__libc_malloc(size_t), *__libc_calloc(size_t, size_t), *__libc_realloc(void*, size_t);
void *__libc_memalign(size_t, size_t), __libc_free(void*);

static atomic_long live, peak;

static void* count(void* block) {
    long now = live += malloc_usable_size(block), seen = peak;
    while (now > seen && !atomic_compare_exchange_weak(&peak, &seen, now)) {}
    return block;
}

long heap_live(void) { return live; }
long heap_peak(void) { return peak; }
void heap_reset_peak(void) { peak = live; }

void* malloc(size_t size) { return count(__libc_malloc(size)); }
void* calloc(size_t n, size_t size) { return count(__libc_calloc(n, size)); }
void* memalign(size_t alignment, size_t size) { return count(__libc_memalign(alignment, size)); }
void* aligned_alloc(size_t alignment, size_t size) { return memalign(alignment, size); }

int posix_memalign(void** block, size_t alignment, size_t size) {
    *block = memalign(alignment, size);
    return *block ? 0 : ENOMEM;
}

void* realloc(void* block, size_t size) {
    live -= malloc_usable_size(block);
    return count(__libc_realloc(block, size));
}

void free(void* block) {
    live -= malloc_usable_size(block);
    __libc_free(block);
}
