"""What the set-up cell unpacks for students. It imports nothing from the installed tastelab."""
