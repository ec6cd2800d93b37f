(*) a remark
val x = 1
