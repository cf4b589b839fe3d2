// A mutex with a condition. The standard headers for these cost more to compile than the code that uses them.
#pragma once

#include <pthread.h>

namespace opsim {

class Monitor {
public:
    void Lock() { pthread_mutex_lock(&mutex_); }
    void Unlock() { pthread_mutex_unlock(&mutex_); }
    void Wait() { pthread_cond_wait(&changed_, &mutex_); }
    void NotifyAll() { pthread_cond_broadcast(&changed_); }

private:
    pthread_mutex_t mutex_ = PTHREAD_MUTEX_INITIALIZER;
    pthread_cond_t changed_ = PTHREAD_COND_INITIALIZER;
};

class Locked {
public:
    explicit Locked(Monitor& monitor) : monitor_(monitor) { monitor_.Lock(); }
    Locked(const Locked&) = delete;
    Locked& operator=(const Locked&) = delete;
    ~Locked() { monitor_.Unlock(); }

private:
    Monitor& monitor_;
};

}  // namespace opsim
