"""The models that answer ComVE problems, and the folder that holds a trained one."""
