#include "device.h"

void Fill(int* y, void* stream);

int main()
{
    Device device;
    int* y = device.Allocate<int>(2);
    Fill(y, device.stream);
    device.Print("y", y, 2);
}
