// All that the tour asks of a vendor's runtime. A new backend is one more of these.
#ifndef TOUR_BACKEND_HPP
#define TOUR_BACKEND_HPP

#include "operations/operations.hpp"

#if defined(KOKKOS_ENABLE_CUDA) || defined(KOKKOS_ENABLE_HIP)

#ifdef KOKKOS_ENABLE_HIP
#define GPU_TESTS_HIP
#endif
#include "../scenario/vendor.h"

namespace backend
{
#ifdef KOKKOS_ENABLE_HIP
// Before HIP 5.6, Kokkos cannot ask for a stream's device and takes it to be the default one.
constexpr bool drives_many_devices = KOKKOS_VERSION >= 40600 && HIP_VERSION >= 50600000;
inline gpu_stream stream_of(const Space &exec)
{
    return exec.hip_stream();
}
#else
constexpr bool drives_many_devices = KOKKOS_VERSION >= 40300;
inline gpu_stream stream_of(const Space &exec)
{
    return exec.cuda_stream();
}
#endif

inline int device_count()
{
    int count = 0;
    return GPU(GetDeviceCount)(&count) == GPU(Success) ? count : 0;
}

inline int current_device()
{
    int ordinal = 0;
    MUST(GetDevice, &ordinal);
    return ordinal;
}

inline void set_current_device(int ordinal)
{
    MUST(SetDevice, ordinal);
}

// Behind Kokkos's back, so that the witness learns the instance's device and stream from no id.
inline void wait_for(const Space &exec)
{
    MUST(StreamSynchronize, stream_of(exec));
}

// After an exception, or the next call would be blamed for this one's error.
inline void forget_error()
{
    (void)GPU(GetLastError)();
}

inline void forget_freed_instances()
{
}

// Must outlive its instance.
class Stream
{
  public:
    explicit Stream(int ordinal)
    {
        set_current_device(ordinal);
        MUST(StreamCreate, &handle);
    }
    Stream(const Stream &) = delete;
    ~Stream()
    {
        MUST(StreamDestroy, handle);
    }
    Space instance() const
    {
        return Space(handle);
    }

  private:
    gpu_stream handle;
};
} // namespace backend

#elif defined(KOKKOS_ENABLE_SYCL) && KOKKOS_VERSION >= 40500

#include <algorithm>

namespace backend
{
constexpr bool drives_many_devices = true;

inline int device_count()
{
    return static_cast<int>(Kokkos::Impl::get_sycl_devices().size());
}

// SYCL has no current device. That of the default instance's queue stands for it.
inline int current_device()
{
    const auto all = Kokkos::Impl::get_sycl_devices();
    const auto found = std::find(all.begin(), all.end(), Space().sycl_queue().get_device());
    return static_cast<int>(found - all.begin());
}

inline void set_current_device(int)
{
}

inline void wait_for(const Space &exec)
{
    exec.sycl_queue().wait();
}

inline void forget_error()
{
}

// The end of any instance sets the one device number of all to -1. Left so, it would spoil every
// later id, and hide what else is wrong with them.
inline void forget_freed_instances()
{
    Space().impl_internal_space_instance()->m_syclDev = current_device();
}

class Stream
{
  public:
    explicit Stream(int ordinal)
        : queue(Kokkos::Impl::get_sycl_devices().at(ordinal), sycl::property::queue::in_order())
    {
    }
    Space instance() const
    {
        return Space(queue);
    }

  private:
    sycl::queue queue;
};
} // namespace backend

#else
#error "The tour needs a Kokkos with the Cuda or the HIP backend, or 4.5 or later with SYCL."
#endif
#endif
