(*#line 0.0*) val d = undefined
