#error only the function beside this is needed
