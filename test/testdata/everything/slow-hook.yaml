slowHook: true
