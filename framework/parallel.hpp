#pragma once

#include <cstddef>
#include <functional>

namespace pare {

/// Calls body(0), ..., body(count - 1) on the thread pool. Each call must fill only its own slot, so that the
/// result does not depend on the threads. Loops nest, and a waiting thread takes no work from outer loops.
/// Throws Interrupted if a stop was requested.
void parallel_for(int count, const std::function<void(int)>& body);

/// The same for calls that may throw a UserError, of which the first in order is passed on, whatever the
/// threads.
void parallel_checks(int count, const std::function<void(int)>& body);

/// The same over blocks of `size` items, as body(first, count). The last block may be shorter.
void parallel_blocks(std::ptrdiff_t items, std::ptrdiff_t size,
                     const std::function<void(std::ptrdiff_t, std::ptrdiff_t)>& body);

/// parallel_for over tasks that each hold about `bytes` of scratch. Large tasks take turns, and rely on their
/// inner loops to fill the machine.
void parallel_within_memory(int count, double bytes, const std::function<void(int)>& body);

/// Runs `work` on that many threads; 0 means every core that the process may use.
void with_threads(int threads, const std::function<void()>& work);
int thread_count();

/// Makes running work throw Interrupted. Safe in a signal handler.
void request_stop(bool stop = true) noexcept;
/// Throws Interrupted if a stop was requested. Long serial loops call it.
void stop_if_requested();

}  // namespace pare
